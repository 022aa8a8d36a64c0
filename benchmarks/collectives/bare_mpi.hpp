#pragma once

// The contenders, written straight on MPI_COMM_WORLD with root 0.

#include <array>
#include <functional>
#include <rankfit/mpi.hpp>
#include <vector>

namespace rankfit::benchmarks {

using Small = std::array<double, 8>;

/// The plain protocol for a checked collective: duplicate the communicator, make seven reductions,
/// and send between the root and each other rank.
Small plain_broadcast(Small value);
std::vector<Small> plain_gather(const Small& value);

/// The MPI calls that some work made, to be made again with nothing around them.
class Replay {
 public:
  /// Collective. `work` may split its Communicator once.
  explicit Replay(const std::function<void(Communicator&)>& work);
  void operator()();

 private:
  class Recorder;
  struct Call {
    bool on_node;
    std::function<void(MPI_Comm, MPI_Comm& node, std::byte* sent, std::byte* received)> make;
  };

  std::vector<Call> calls_;
  std::vector<std::byte> sent_;
  std::vector<std::byte> received_;
};

}  // namespace rankfit::benchmarks
