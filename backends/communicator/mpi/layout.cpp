#include "backends/communicator/mpi/layout.hpp"

#include <algorithm>

#include "backends/communicator/mpi/check.hpp"

namespace rankfit::mpi {

Layout::~Layout() {
  for (MPI_Datatype& type : types_) {
    if (type != MPI_BYTE) MPI_Type_free(&type);
  }
}

void Layout::set(int peer, ConstBytes bytes) {
  if (bytes.empty()) return;
  std::vector<int> lengths;
  std::vector<MPI_Aint> addresses;
  for (; !bytes.empty(); bytes = bytes.subspan(lengths.back())) {
    lengths.push_back(static_cast<int>(std::min(bytes.size(), block_bytes)));
    check(MPI_Get_address(bytes.data(), &addresses.emplace_back()), "MPI_Get_address");
  }
  check(MPI_Type_create_hindexed(static_cast<int>(lengths.size()), lengths.data(), addresses.data(),
                                 MPI_BYTE, &types_[peer]),
        "MPI_Type_create_hindexed");
  check(MPI_Type_commit(&types_[peer]), "MPI_Type_commit");
  counts_[peer] = 1;
}

void exchange(MPI_Comm comm, const Layout& sent, const Layout& received) {
  const std::vector<int> offsets(sent.counts_.size());
  check(
      MPI_Alltoallw(MPI_BOTTOM, sent.counts_.data(), offsets.data(), sent.types_.data(), MPI_BOTTOM,
                    received.counts_.data(), offsets.data(), received.types_.data(), comm),
      "MPI_Alltoallw");
}

}  // namespace rankfit::mpi
