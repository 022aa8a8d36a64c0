#pragma once

#include "backends/communicator/socket/socket_communicator.hpp"

namespace rankfit {

/// The earlier name of socket_communicator().
inline std::unique_ptr<Communicator> meet_locally(const Rendezvous& rendezvous) {
  return socket_communicator(rendezvous);
}

}  // namespace rankfit
