#pragma once

#include <chrono>
#include <memory>
#include <rankfit/communicator.hpp>
#include <string>

namespace rankfit {

/// Who one rank is to meet on its node.
struct Appointment {
  std::string job;  ///< any text that the job's ranks share with no other job of this user
  int rank = 0;
  int size = 1;
  /// For the others to come, counted from the first; and then for each of their answers.
  std::chrono::milliseconds timeout = std::chrono::seconds(60);
};

/// Waits for the node's other ranks, and returns a Communicator among them that needs no MPI. Its
/// sockets are in no file system and survive no exec. A rank that does not come, comes twice, dies
/// or stops answering is an Error of kind transport that names it, on each of the others.
std::unique_ptr<Communicator> meet_locally(const Appointment& appointment);

}  // namespace rankfit
