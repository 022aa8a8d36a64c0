#pragma once

#include <mpi.h>

#include <rankfit/communicator.hpp>
#include <vector>

namespace rankfit::mpi {

/// MPI 3.1 counts in ints, so longer data is described in blocks of this many bytes.
inline constexpr std::size_t block_bytes = std::size_t{1} << 30;

/// What one rank sends to each other rank, or receives from each, in an uneven exchange.
class Layout {
 public:
  explicit Layout(int ranks) : counts_(ranks), types_(ranks, MPI_BYTE) {}
  Layout(const Layout&) = delete;
  Layout& operator=(const Layout&) = delete;
  ~Layout();

  void set(int peer, ConstBytes bytes);

  /// Collective. MPI_Alltoallw is the one call that takes parts of any length at any addresses;
  /// MPI_Gatherv and MPI_Scatterv would need them copied into one buffer of under 2 GiB.
  friend void exchange(MPI_Comm comm, const Layout& sent, const Layout& received);

 private:
  std::vector<int> counts_;
  std::vector<MPI_Datatype> types_;
};

}  // namespace rankfit::mpi
