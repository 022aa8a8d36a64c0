#include "backends/communicator/socket/rendezvous.hpp"

#include <thread>

#include "backends/communicator/socket/address.hpp"
#include "base/fail.hpp"

namespace rankfit::local {
namespace {

enum class Attempt { joined, try_again, other_user };

[[noreturn]] void fail_in_call(const char* call) {
  throw boost::system::system_error(errno, boost::system::system_category(), call);
}

/// Asio's own open() leaves a socket to be inherited.
template <class Wrapper>
Wrapper open_socket(Connections& connections) {
  const int descriptor = new_socket();
  if (descriptor < 0) fail_in_call("socket");
  return Wrapper(connections.context(), Protocol(), descriptor);
}

Attempt try_as_hub(Connections& connections, const Address& address, const Rendezvous& rendezvous) {
  auto listener = open_socket<Protocol::acceptor>(connections);
  if (!address.bind(listener.native_handle())) {
    if (errno == EADDRINUSE) return Attempt::try_again;
    fail_in_call("bind");
  }
  listener.listen();
  connections.raise_descriptor_limit();
  accept_ranks(connections, std::move(listener), rendezvous);
  return Attempt::joined;
}

Attempt try_to_connect(Connections& connections, const Address& address,
                       const Rendezvous& rendezvous) {
  auto socket = open_socket<Socket>(connections);
  // Asio's connect() would mistake a full queue for a connection that is under way.
  if (!address.connect(socket.native_handle())) {
    if (errno == ECONNREFUSED || errno == EAGAIN) return Attempt::try_again;
    fail_in_call("connect");
  }
  if (!is_same_user(socket.native_handle())) return Attempt::other_user;
  send_hello(socket, rendezvous);
  connections.attach_to_hub(std::move(socket));
  Hello hub;
  connections.receive_into(connections.hub(), std::as_writable_bytes(std::span(&hub, 1)));
  // If the hub has this rank's own number, its next frame reports the conflict.
  if (hub.rank != rendezvous.rank) connections.name_hub(hub.rank);
  connections.receive_into(connections.hub(), {});  // An empty frame says that all have joined.
  return Attempt::joined;
}

/// Returns false if the name belongs to someone else.
bool join_at(const Address& address, Connections& connections, const Rendezvous& rendezvous) {
  using namespace std::chrono_literals;
  // A name that can be neither bound nor connected to does not tell its owner. This job's hub is in
  // that state only between bind() and listen(), or while its queue is full.
  const auto deadline = std::chrono::steady_clock::now() +
                        std::min<std::chrono::milliseconds>(rendezvous.timeout / 2, 5s);
  while (true) {
    const bool is_last_try = std::chrono::steady_clock::now() > deadline;
    Attempt attempt = try_to_connect(connections, address, rendezvous);
    if (attempt == Attempt::try_again) attempt = try_as_hub(connections, address, rendezvous);
    if (attempt != Attempt::try_again || is_last_try) return attempt == Attempt::joined;
    if (connections.is_interrupted()) connections.fail_as_interrupted();
    std::this_thread::sleep_for(1ms);
  }
}

}  // namespace

void send_hello(Socket& socket, const Rendezvous& rendezvous) {
  const Hello hello{.rank = rendezvous.rank, .size = rendezvous.size};
  post(socket, FrameKind::data, std::as_bytes(std::span(&hello, 1)));
}

void join_ranks(Connections& connections, const Rendezvous& rendezvous) {
  constexpr int most_names = 64;
  try {
    for (int attempt = 0; attempt < most_names; ++attempt) {
      if (join_at(Address(rendezvous.job, attempt), connections, rendezvous)) return;
    }
  } catch (const boost::system::system_error& error) {
    throw Error(ErrorKind::transport,
                fmt::format("the node's ranks cannot connect: {}", error.what()),
                error.code().value());
  }
  fail(ErrorKind::transport, "other users hold all {} socket names of this job", most_names);
}

}  // namespace rankfit::local
