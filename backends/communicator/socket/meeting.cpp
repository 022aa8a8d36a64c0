#include "backends/communicator/socket/meeting.hpp"

#include <sys/socket.h>

#include <thread>

#include "base/fail.hpp"

namespace rankfit::local {
namespace {

[[noreturn]] void fail_in_call(const char* call) {
  throw boost::system::system_error(errno, boost::system::system_category(), call);
}

/// Asio's own open() leaves a socket to be inherited.
template <class Wrapper>
Wrapper open_socket(Links& links) {
  const int descriptor = ::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
  if (descriptor < 0) fail_in_call("socket");
  return Wrapper(links.context(), Protocol(), descriptor);
}

bool try_to_host(Links& links, const Protocol::endpoint& place, const Appointment& appointment) {
  auto listener = open_socket<Protocol::acceptor>(links);
  if (::bind(listener.native_handle(), place.data(), place.size()) != 0) {
    if (errno == EADDRINUSE) return false;
    fail_in_call("bind");
  }
  listener.listen();
  receive_ranks(links, std::move(listener), appointment);
  return true;
}

bool try_to_join(Links& links, const Protocol::endpoint& place, const Appointment& appointment) {
  auto socket = open_socket<Socket>(links);
  // Asio's connect() takes a full queue for a connection under way, which a local one never is.
  if (::connect(socket.native_handle(), place.data(), place.size()) != 0) {
    if (errno == ECONNREFUSED || errno == EAGAIN) return false;
    fail_in_call("connect");
  }
  if (!is_same_user(socket)) {
    fail(ErrorKind::transport, "another user holds the socket at which this job's ranks meet");
  }
  say_hello(socket, appointment);
  links.attach_to_hub(std::move(socket));
  Hello hub;
  links.receive_into(links.hub(), std::as_writable_bytes(std::span(&hub, 1)));
  // A hub with this rank's own number is about to report that.
  if (hub.rank != appointment.rank) links.name_hub(hub.rank);
  links.receive_into(links.hub(), {});  // all have come
  return true;
}

}  // namespace

Protocol::endpoint meeting_place(const std::string& job) {
  std::uint64_t digest = 0xcbf29ce484222325;  // FNV-1a: the same in every build
  for (const unsigned char letter : job) digest = (digest ^ letter) * 0x100000001b3;
  return {'\0' + fmt::format("rankfit.{}.{:016x}", ::geteuid(), digest)};
}

void say_hello(Socket& socket, const Appointment& appointment) {
  const Hello hello{.rank = appointment.rank, .size = appointment.size};
  post(socket, FrameKind::data, std::as_bytes(std::span(&hello, 1)));
}

bool is_same_user(Socket& socket) {
  ucred peer{};
  socklen_t length = sizeof peer;
  return ::getsockopt(socket.native_handle(), SOL_SOCKET, SO_PEERCRED, &peer, &length) == 0 &&
         peer.uid == ::geteuid();
}

void meet(Links& links, const Appointment& appointment) {
  const Protocol::endpoint place = meeting_place(appointment.job);
  const auto deadline = std::chrono::steady_clock::now() + appointment.timeout;
  try {
    // Both fail while the hub is between bind() and listen(), or its queue is full.
    while (!try_to_join(links, place, appointment) && !try_to_host(links, place, appointment)) {
      if (std::chrono::steady_clock::now() > deadline) {
        fail(ErrorKind::transport, "the first rank to come did not let this one in within {}",
             in_seconds(appointment.timeout));
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  } catch (const boost::system::system_error& error) {
    throw Error(ErrorKind::transport, fmt::format("the node's ranks cannot meet: {}", error.what()),
                error.code().value());
  }
}

}  // namespace rankfit::local
