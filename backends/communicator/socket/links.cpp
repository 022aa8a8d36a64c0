#include "backends/communicator/socket/links.hpp"

#include <array>
#include <boost/asio/read.hpp>
#include <boost/asio/write.hpp>

#include "base/fail.hpp"

namespace rankfit::local {
namespace {

namespace asio = boost::asio;
using boost::system::error_code;

/// The others outwait the hub, which knows who is at fault.
constexpr std::chrono::seconds hubs_head_start{2};

std::array<asio::const_buffer, 2> frame(const FrameHeader& header, ConstBytes bytes) {
  return {asio::buffer(&header, sizeof header), asio::buffer(bytes.data(), bytes.size())};
}

std::string describe_peer(int peer) {
  return peer == Links::unnamed ? "the first rank to come" : fmt::format("local rank {}", peer);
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

Links::Links(const Appointment& appointment)
    : rank_(appointment.rank),
      size_(appointment.size),
      hub_(appointment.rank),
      timeout_(appointment.timeout) {}

void Links::add_spoke(int peer, Socket socket) { sockets_.emplace(peer, std::move(socket)); }

void Links::attach_to_hub(Socket socket) {
  hub_ = unnamed;
  sockets_.emplace(hub_, std::move(socket));
}

void Links::name_hub(int peer) {
  auto link = sockets_.extract(hub_);
  link.key() = hub_ = peer;
  sockets_.insert(std::move(link));
}

/// Runs one asynchronous transfer to its end, or to the timeout.
template <class Start>
error_code Links::complete(int peer, Start start) {
  if (failure_) throw Error(ErrorKind::transport, *failure_);
  Socket& socket = sockets_.at(peer);
  std::optional<error_code> result;
  start(socket, [&result](const error_code& outcome, std::size_t) { result = outcome; });
  context_.restart();
  context_.run_for(is_hub() ? timeout_ : timeout_ + hubs_head_start);
  if (result) return *result;
  socket.close();
  context_.restart();
  context_.run();  // the aborted transfer still refers to `result`
  return asio::error::timed_out;
}

void Links::send(int peer, ConstBytes bytes) {
  const FrameHeader header{FrameKind::data, bytes.size()};
  const error_code problem = complete(peer, [&](Socket& socket, const auto& done) {
    asio::async_write(socket, frame(header, bytes), done);
  });
  if (!problem) return;
  // A hub that hung up has said why.
  if (!is_hub() && problem != asio::error::timed_out) read_data_header(peer);
  lost(peer, problem);
}

void Links::read(int peer, Bytes bytes) {
  if (bytes.empty()) return;
  const error_code problem = complete(peer, [&](Socket& socket, const auto& done) {
    asio::async_read(socket, asio::buffer(bytes.data(), bytes.size()), done);
  });
  if (problem) lost(peer, problem);
}

std::uint64_t Links::read_data_header(int peer) {
  FrameHeader header;
  read(peer, std::as_writable_bytes(std::span(&header, 1)));
  if (header.kind == FrameKind::data) return header.length;
  std::string message(std::min<std::uint64_t>(header.length, CollectiveError::longest_message), 0);
  read(peer, std::as_writable_bytes(std::span(message)));
  give_up(message);
}

std::vector<std::byte> Links::receive(int peer) {
  std::vector<std::byte> bytes(read_data_header(peer));
  read(peer, bytes);
  return bytes;
}

void Links::receive_into(int peer, Bytes bytes) {
  if (const std::uint64_t length = read_data_header(peer); length != bytes.size()) {
    give_up(fmt::format("{} sent {} bytes where local rank {} expected {}", describe_peer(peer),
                        length, rank_, bytes.size()));
  }
  read(peer, bytes);
}

void Links::lost(int peer, const error_code& cause) {
  if (cause == asio::error::timed_out) {
    give_up(fmt::format("{} did not answer within {}", describe_peer(peer), in_seconds(timeout_)));
  }
  give_up(fmt::format("{} left before the ranks were placed", describe_peer(peer)));
}

void Links::give_up(const std::string& message) {
  failure_ = message;
  for (auto& [peer, socket] : sockets_) {
    post(socket, FrameKind::failure, std::as_bytes(std::span(message)));
  }
  sockets_.clear();
  throw Error(ErrorKind::transport, message);
}

}  // namespace rankfit::local
