#pragma once

// What the calls move whose peers are known. After `ranks`, each function takes the first arguments
// of the MPI functions that it describes. `Count` is int or MPI_Count.

#include "backends/recorder/mpi/counts.hpp"
#include "backends/recorder/mpi/world_ranks.hpp"

namespace rankfit::recorder {

/// An argument that does not matter here.
struct Unused {};

/// Without elements, the type need not be valid.
inline std::int64_t bytes_of(MPI_Count count, MPI_Datatype type) {
  MPI_Count size = 0;
  if (count > 0) PMPI_Type_size_x(type, &size);
  return count * size;
}

inline Volume transfer(int peer, std::int64_t sent, std::int64_t fetched = 0) {
  Volume volume;
  volume.transfers.push_back({peer, sent, fetched});
  return volume;
}

// Point to point.

template <class Count>
Volume send_volume(WorldRanks& ranks, Unused, Count count, MPI_Datatype type, int peer, Unused,
                   MPI_Comm comm) {
  if (peer == MPI_PROC_NULL) return {};
  return transfer(ranks.of(comm, peer), bytes_of(count, type));
}

template <class Count>
Volume sendrecv_volume(WorldRanks& ranks, Unused, Count count, MPI_Datatype type, int peer, Unused,
                       Unused, Unused, Unused, Unused, Unused, MPI_Comm comm) {
  return send_volume(ranks, {}, count, type, peer, {}, comm);
}

template <class Count>
Volume replace_volume(WorldRanks& ranks, Unused, Count count, MPI_Datatype type, int peer, Unused,
                      Unused, Unused, MPI_Comm comm) {
  return send_volume(ranks, {}, count, type, peer, {}, comm);
}

inline Volume partitioned_volume(WorldRanks& ranks, Unused, int partitions, MPI_Count count,
                                 MPI_Datatype type, int peer, Unused, MPI_Comm comm) {
  return send_volume(ranks, {}, partitions * count, type, peer, {}, comm);
}

// One-sided.

template <class Count>
Volume put_volume(WorldRanks& ranks, Unused, Count count, MPI_Datatype type, int target, Unused,
                  Unused, Unused, MPI_Win window) {
  if (target == MPI_PROC_NULL) return {};
  return transfer(ranks.of_target(window, target), bytes_of(count, type));
}

template <class Count>
Volume get_volume(WorldRanks& ranks, Unused, Count count, MPI_Datatype type, int target, Unused,
                  Unused, Unused, MPI_Win window) {
  if (target == MPI_PROC_NULL) return {};
  return transfer(ranks.of_target(window, target), 0, bytes_of(count, type));
}

template <class Count>
Volume accumulate_volume(WorldRanks& ranks, Unused, Count count, MPI_Datatype type, int target,
                         Unused, Unused, Unused, Unused, MPI_Win window) {
  return put_volume(ranks, {}, count, type, target, {}, {}, {}, window);
}

template <class Count>
Volume get_accumulate_volume(WorldRanks& ranks, Unused, Count count, MPI_Datatype type, Unused,
                             Count result_count, MPI_Datatype result_type, int target, Unused,
                             Unused, Unused, MPI_Op operation, MPI_Win window) {
  if (target == MPI_PROC_NULL) return {};
  return transfer(ranks.of_target(window, target),
                  operation == MPI_NO_OP ? 0 : bytes_of(count, type),
                  bytes_of(result_count, result_type));
}

inline Volume fetch_and_op_volume(WorldRanks& ranks, Unused, Unused, MPI_Datatype type, int target,
                                  Unused, MPI_Op operation, MPI_Win window) {
  return get_accumulate_volume(ranks, {}, 1, type, {}, 1, type, target, {}, {}, {}, operation,
                               window);
}

inline Volume compare_and_swap_volume(WorldRanks& ranks, Unused, Unused, Unused, MPI_Datatype type,
                                      int target, Unused, MPI_Win window) {
  return fetch_and_op_volume(ranks, {}, {}, type, target, {}, MPI_REPLACE, window);
}

// Neighbour collectives.

template <class BytesOfBlock>
Volume to_neighbours(WorldRanks& ranks, MPI_Comm comm, BytesOfBlock bytes_of_block) {
  const auto neighbours = ranks.of_neighbours(comm);
  Volume volume;
  volume.transfers.reserve(neighbours->size());
  for (int block = 0; const int peer : *neighbours) {
    if (peer >= 0) volume.transfers.push_back({peer, bytes_of_block(block)});
    ++block;
  }
  return volume;
}

template <class Count>
Volume neighbor_volume(WorldRanks& ranks, Unused, Count count, MPI_Datatype type, Unused, Unused,
                       Unused, MPI_Comm comm) {
  return to_neighbours(ranks, comm, [&](int) { return bytes_of(count, type); });
}

template <class Count>
Volume neighbor_allgatherv_volume(WorldRanks& ranks, Unused, Count count, MPI_Datatype type, Unused,
                                  Unused, Unused, Unused, MPI_Comm comm) {
  return neighbor_volume(ranks, {}, count, type, {}, {}, {}, comm);
}

template <class Count>
Volume neighbor_alltoallv_volume(WorldRanks& ranks, Unused, const Count* counts, Unused,
                                 MPI_Datatype type, Unused, Unused, Unused, Unused, MPI_Comm comm) {
  return to_neighbours(ranks, comm, [&](int block) { return bytes_of(counts[block], type); });
}

template <class Count>
Volume neighbor_alltoallw_volume(WorldRanks& ranks, Unused, const Count* counts, Unused,
                                 const MPI_Datatype* types, Unused, Unused, Unused, Unused,
                                 MPI_Comm comm) {
  return to_neighbours(ranks, comm,
                       [&](int block) { return bytes_of(counts[block], types[block]); });
}

}  // namespace rankfit::recorder
