#pragma once

#include <mpi.h>

#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

namespace rankfit::recorder {

/// Translates ranks to those of MPI_COMM_WORLD, and remembers only the ones that it was asked for.
/// MPI_PROC_NULL and a process of another job give a negative number. Any thread may call it.
class WorldRanks {
 public:
  int of(MPI_Comm comm, int rank);
  int of_target(MPI_Win window, int rank);
  /// Where a neighbour collective sends its blocks, in their order.
  std::shared_ptr<const std::vector<int>> of_neighbours(MPI_Comm comm);

  /// MPI gives the handle of a freed object to later ones.
  void forget_communicator(MPI_Comm comm);
  void forget_window(MPI_Win window);

 private:
  using Known = std::unordered_map<int, int>;

  template <class Handle, class GetGroup>
  int translate(std::unordered_map<Handle, Known>& known, Handle handle, int rank, GetGroup get);

  /// It is never held during a call of MPI, which may hold its own lock while it calls the program.
  std::mutex mutex_;
  std::unordered_map<MPI_Comm, Known> communicators_;
  std::unordered_map<MPI_Win, Known> windows_;
  std::unordered_map<MPI_Comm, std::shared_ptr<const std::vector<int>>> neighbours_;
};

}  // namespace rankfit::recorder
