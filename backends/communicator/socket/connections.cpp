#include "backends/communicator/socket/connections.hpp"

#include <array>
#include <boost/asio/read.hpp>
#include <boost/asio/write.hpp>

#include "base/fail.hpp"

namespace rankfit::local {
namespace {

namespace asio = boost::asio;
using boost::system::error_code;

/// The other ranks wait this much longer than the hub, because only the hub knows who is late.
constexpr std::chrono::seconds hubs_head_start{2};

std::array<asio::const_buffer, 2> frame(const FrameHeader& header, ConstBytes bytes) {
  return {asio::buffer(&header, sizeof header), asio::buffer(bytes.data(), bytes.size())};
}

std::string describe_peer(int peer) {
  return peer == Connections::unnamed ? "the first rank to arrive"
                                      : fmt::format("local rank {}", peer);
}

}  // namespace

void post(Socket& socket, FrameKind kind, ConstBytes bytes) {
  const FrameHeader header{kind, bytes.size()};
  try {
    socket.non_blocking(true);
    asio::write(socket, frame(header, bytes));
  } catch (const boost::system::system_error&) {
    return;  // the next read tells that the peer has gone
  }
}

std::string in_seconds(std::chrono::milliseconds time) {
  return fmt::format("{:g} s", std::chrono::duration<double>(time).count());
}

Connections::Connections(const Rendezvous& rendezvous)
    : rank_(rendezvous.rank),
      size_(rendezvous.size),
      hub_(rendezvous.rank),
      timeout_(rendezvous.timeout),
      ask_interrupted_(rendezvous.interrupted) {}

void Connections::raise_descriptor_limit() {
  constexpr int spare = 64;  // for reading the machine and starting a GPU driver
  descriptor_limit_.emplace(size_ + spare);
}

void Connections::run_for(std::chrono::milliseconds time) {
  constexpr std::chrono::milliseconds between_questions{100};
  const auto deadline = std::chrono::steady_clock::now() + time;
  context_.restart();
  do {
    context_.run_until(std::min(deadline, std::chrono::steady_clock::now() + between_questions));
  } while (!context_.stopped() && !is_interrupted() && std::chrono::steady_clock::now() < deadline);
}

bool Connections::is_interrupted() {
  interrupted_ = interrupted_ || (ask_interrupted_ && ask_interrupted_());
  return interrupted_;
}

std::string Connections::interruption_message() const {
  return fmt::format("local rank {} was interrupted", rank_);
}

void Connections::fail_as_interrupted() { fail_all(interruption_message(), EINTR); }

void Connections::add_peer(int peer, Socket socket) { sockets_.emplace(peer, std::move(socket)); }

void Connections::attach_to_hub(Socket socket) {
  hub_ = unnamed;
  sockets_.emplace(hub_, std::move(socket));
}

void Connections::name_hub(int peer) {
  auto entry = sockets_.extract(hub_);
  entry.key() = hub_ = peer;
  sockets_.insert(std::move(entry));
}

/// Runs one asynchronous transfer to its end, or to the timeout.
template <class Start>
error_code Connections::complete(int peer, Start start) {
  if (failure_) throw Error(ErrorKind::transport, *failure_);
  Socket& socket = sockets_.at(peer);
  std::optional<error_code> result;
  start(socket, [&result](const error_code& outcome, std::size_t) { result = outcome; });
  run_for(is_hub() ? timeout_ : timeout_ + hubs_head_start);
  if (result) return *result;
  socket.close();
  context_.restart();
  context_.run();  // the aborted transfer still refers to `result`
  if (interrupted_) fail_as_interrupted();
  return asio::error::timed_out;
}

void Connections::send(int peer, ConstBytes bytes) {
  const FrameHeader header{FrameKind::data, bytes.size()};
  const error_code problem = complete(peer, [&](Socket& socket, const auto& done) {
    asio::async_write(socket, frame(header, bytes), done);
  });
  if (!problem) return;
  // A hub that closed the connection has sent the reason first.
  if (!is_hub() && problem != asio::error::timed_out) read_data_header(peer);
  fail_for_peer(peer, problem);
}

void Connections::read(int peer, Bytes bytes) {
  if (bytes.empty()) return;
  const error_code problem = complete(peer, [&](Socket& socket, const auto& done) {
    asio::async_read(socket, asio::buffer(bytes.data(), bytes.size()), done);
  });
  if (problem) fail_for_peer(peer, problem);
}

std::uint64_t Connections::read_data_header(int peer) {
  FrameHeader header;
  read(peer, std::as_writable_bytes(std::span(&header, 1)));
  if (header.kind == FrameKind::data) return header.length;
  std::string message(std::min<std::uint64_t>(header.length, CollectiveError::longest_message), 0);
  read(peer, std::as_writable_bytes(std::span(message)));
  fail_all(message);
}

std::vector<std::byte> Connections::receive(int peer) {
  std::vector<std::byte> bytes(read_data_header(peer));
  read(peer, bytes);
  return bytes;
}

void Connections::receive_into(int peer, Bytes bytes) {
  if (const std::uint64_t length = read_data_header(peer); length != bytes.size()) {
    fail_all(fmt::format("{} sent {} bytes where local rank {} expected {}", describe_peer(peer),
                         length, rank_, bytes.size()));
  }
  read(peer, bytes);
}

void Connections::fail_for_peer(int peer, const error_code& cause) {
  if (cause == asio::error::timed_out) {
    fail_all(fmt::format("{} did not answer within {}", describe_peer(peer), in_seconds(timeout_)));
  }
  fail_all(fmt::format("{} left before the ranks were placed", describe_peer(peer)));
}

void Connections::fail_all(const std::string& message, int native_code) {
  failure_ = message;
  for (auto& [peer, socket] : sockets_) {
    post(socket, FrameKind::failure, std::as_bytes(std::span(message)));
  }
  sockets_.clear();
  throw Error(ErrorKind::transport, message, native_code);
}

}  // namespace rankfit::local
