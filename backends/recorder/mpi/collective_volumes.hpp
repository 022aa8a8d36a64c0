#pragma once

// What the other collectives move. Their messages cannot be seen, so a rank counts the bytes that
// it must get from the others or, in a gather or a reduction to others, give to them. These are
// also the arguments that are valid on every rank that counts, with or without MPI_IN_PLACE.

#include "backends/recorder/mpi/pair_volumes.hpp"

namespace rankfit::recorder {

/// The ranks with which this one exchanges data in a collective.
struct Partners {
  int size = 0;
  int self = -1;  ///< this rank, if it is among the `size`

  static Partners in_own_group(MPI_Comm comm) {
    Partners partners;
    PMPI_Comm_size(comm, &partners.size);
    PMPI_Comm_rank(comm, &partners.self);
    return partners;
  }

  static Partners in(MPI_Comm comm) {
    int is_inter = 0;
    PMPI_Comm_test_inter(comm, &is_inter);
    if (is_inter == 0) return in_own_group(comm);
    Partners partners;
    PMPI_Comm_remote_size(comm, &partners.size);
    return partners;
  }

  [[nodiscard]] int others() const { return self < 0 ? size : size - 1; }

  template <class Value>
  [[nodiscard]] std::int64_t sum_over_others(Value value_of) const {
    std::int64_t sum = 0;
    for (int rank = 0; rank < size; ++rank) sum += rank == self ? 0 : value_of(rank);
    return sum;
  }
};

inline Volume in_collective(std::int64_t bytes) { return {.collective_bytes = bytes}; }

/// In an intercommunicator, the root's own group passes a negative `root`.
template <class Count>
Volume bcast_volume(WorldRanks&, Unused, Count count, MPI_Datatype type, int root, MPI_Comm comm) {
  if (root < 0 || root == Partners::in(comm).self) return {};
  return in_collective(bytes_of(count, type));
}

template <class Count>
Volume gather_volume(WorldRanks& ranks, Unused, Count count, MPI_Datatype type, Unused, Unused,
                     Unused, int root, MPI_Comm comm) {
  return bcast_volume(ranks, {}, count, type, root, comm);
}

template <class Count>
Volume gatherv_volume(WorldRanks& ranks, Unused, Count count, MPI_Datatype type, Unused, Unused,
                      Unused, Unused, int root, MPI_Comm comm) {
  return bcast_volume(ranks, {}, count, type, root, comm);
}

template <class Count>
Volume scatter_volume(WorldRanks& ranks, Unused, Unused, Unused, Unused, Count count,
                      MPI_Datatype type, int root, MPI_Comm comm) {
  return bcast_volume(ranks, {}, count, type, root, comm);
}

template <class Count>
Volume scatterv_volume(WorldRanks& ranks, Unused, Unused, Unused, Unused, Unused, Count count,
                       MPI_Datatype type, int root, MPI_Comm comm) {
  return bcast_volume(ranks, {}, count, type, root, comm);
}

template <class Count>
Volume reduce_volume(WorldRanks& ranks, Unused, Unused, Count count, MPI_Datatype type, Unused,
                     int root, MPI_Comm comm) {
  return bcast_volume(ranks, {}, count, type, root, comm);
}

template <class Count>
Volume alltoall_volume(WorldRanks&, Unused, Unused, Unused, Unused, Count count, MPI_Datatype type,
                       MPI_Comm comm) {
  return in_collective(bytes_of(MPI_Count{count} * Partners::in(comm).others(), type));
}

template <class Count>
Volume allgatherv_volume(WorldRanks&, Unused, Unused, Unused, Unused, const Count* counts, Unused,
                         MPI_Datatype type, MPI_Comm comm) {
  const auto count_of = [&](int rank) { return counts[rank]; };
  return in_collective(bytes_of(Partners::in(comm).sum_over_others(count_of), type));
}

template <class Count>
Volume alltoallv_volume(WorldRanks& ranks, Unused, Unused, Unused, Unused, Unused,
                        const Count* counts, Unused, MPI_Datatype type, MPI_Comm comm) {
  return allgatherv_volume(ranks, {}, {}, {}, {}, counts, {}, type, comm);
}

template <class Count>
Volume alltoallw_volume(WorldRanks&, Unused, Unused, Unused, Unused, Unused, const Count* counts,
                        Unused, const MPI_Datatype* types, MPI_Comm comm) {
  return in_collective(Partners::in(comm).sum_over_others(
      [&](int rank) { return bytes_of(counts[rank], types[rank]); }));
}

template <class Count>
Volume allreduce_volume(WorldRanks&, Unused, Unused, Count count, MPI_Datatype type, Unused,
                        MPI_Comm comm) {
  return in_collective(Partners::in(comm).others() > 0 ? bytes_of(count, type) : 0);
}

template <class Count>
Volume scan_volume(WorldRanks& ranks, Unused, Unused, Count count, MPI_Datatype type, Unused,
                   MPI_Comm comm) {
  return bcast_volume(ranks, {}, count, type, 0, comm);
}

/// The counts are those of the rank's own group, even in an intercommunicator.
template <class Count>
Volume reduce_scatter_volume(WorldRanks&, Unused, Unused, const Count* counts, MPI_Datatype type,
                             Unused, MPI_Comm comm) {
  const Partners blocks{Partners::in_own_group(comm).size, Partners::in(comm).self};
  return in_collective(
      bytes_of(blocks.sum_over_others([&](int rank) { return counts[rank]; }), type));
}

template <class Count>
Volume reduce_block_volume(WorldRanks&, Unused, Unused, Count count, MPI_Datatype type, Unused,
                           MPI_Comm comm) {
  const Partners blocks{Partners::in_own_group(comm).size, Partners::in(comm).self};
  return in_collective(bytes_of(MPI_Count{count} * blocks.others(), type));
}

}  // namespace rankfit::recorder
