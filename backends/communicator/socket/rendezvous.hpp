#pragma once

#include "backends/communicator/socket/connections.hpp"

namespace rankfit::local {

/// The first frame in each direction.
struct Hello {
  static constexpr std::uint64_t current_protocol = 1;

  std::uint64_t protocol = current_protocol;
  std::int32_t rank = 0;
  std::int32_t size = 0;
};

void send_hello(Socket& socket, const Rendezvous& rendezvous);

/// Connects `connections` to the node's other ranks. The first to come is the hub, whatever its
/// rank, so that a rank 0 that is missing or doubled is noticed like any other.
void join_ranks(Connections& connections, const Rendezvous& rendezvous);

/// The hub's part. It accepts the others, and closes `listener` before it tells them to go on, so
/// that the same ranks can use the name again at once.
void accept_ranks(Connections& connections, Protocol::acceptor listener,
                  const Rendezvous& rendezvous);

}  // namespace rankfit::local
