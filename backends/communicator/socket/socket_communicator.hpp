#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <rankfit/communicator.hpp>
#include <string>

namespace rankfit {

/// What one rank needs to find the other ranks of its node.
struct Rendezvous {
  std::string job;  ///< any text that the job's ranks share with no other job of this user
  int rank = 0;
  int size = 1;
  /// How long the first rank waits for the others to join, and then any rank for each answer.
  std::chrono::milliseconds timeout = std::chrono::seconds(60);
  /// Asked about ten times a second during any wait, on the waiting thread. If it returns true, the
  /// wait ends with an Error of kind transport whose native code is EINTR. It must not throw.
  std::function<bool()> interrupted;
};

/// Waits for the node's other ranks, and returns a Communicator among them that needs no MPI. Its
/// sockets are in no file system and survive no exec. A rank that does not come, comes twice, dies
/// or stops answering is an Error of kind transport that names it, on each of the others.
std::unique_ptr<Communicator> socket_communicator(const Rendezvous& rendezvous);

}  // namespace rankfit
