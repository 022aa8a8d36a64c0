#pragma once

#include "backends/communicator/socket/links.hpp"

namespace rankfit::local {

/// The first frame in each direction.
struct Hello {
  static constexpr std::uint64_t current_protocol = 1;

  std::uint64_t protocol = current_protocol;
  std::int32_t rank = 0;
  std::int32_t size = 0;
};

/// An abstract name, which the kernel frees with its socket however the process ends.
Protocol::endpoint meeting_place(const std::string& job);

void say_hello(Socket& socket, const Appointment& appointment);

/// A socket with an abstract name has no permissions, so each end asks the kernel who the other is.
bool is_same_user(Socket& socket);

/// Connects `links` to the node's other ranks. The first to come is the hub, whatever its rank, so
/// that a rank 0 that is missing or doubled is noticed like any other.
void meet(Links& links, const Appointment& appointment);

/// The hub's part: lets the others in, and closes `listener` before it tells them to go on.
void receive_ranks(Links& links, Protocol::acceptor listener, const Appointment& appointment);

}  // namespace rankfit::local
