#pragma once

// The MPI functions that are intercepted. A row is ROW(name, number of arguments, handler), and the
// handlers are those of backends/recorder/mpi/.

#include <boost/preprocessor/arithmetic/add.hpp>

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are templates

/// A function, and its form for large counts.
#define RANKFIT_BOTH_COUNTS(ROW, name, arguments, when, volume) \
  ROW(name, arguments, when<volume<int>>)                       \
  ROW(name##_c, arguments, when<volume<MPI_Count>>)

/// A blocking function, and the form of it that returns a request.
#define RANKFIT_WITH_REQUEST(ROW, blocking, immediate, arguments, volume) \
  RANKFIT_BOTH_COUNTS(ROW, MPI_##blocking, arguments, count_now, volume)  \
  RANKFIT_BOTH_COUNTS(ROW, MPI_##immediate, BOOST_PP_ADD(arguments, 1), count_now, volume)

#define RANKFIT_SEND(ROW, blocking, immediate)                   \
  RANKFIT_WITH_REQUEST(ROW, blocking, immediate, 6, send_volume) \
  RANKFIT_BOTH_COUNTS(ROW, MPI_##blocking##_init, 7, count_at_start, send_volume)

/// Open MPI 4 has the persistent collectives as extensions.
#define RANKFIT_COLLECTIVE(ROW, blocking, immediate, arguments, volume)                               \
  RANKFIT_WITH_REQUEST(ROW, blocking, immediate, arguments, volume)                                   \
  RANKFIT_BOTH_COUNTS(ROW, MPI_##blocking##_init, BOOST_PP_ADD(arguments, 2), count_at_start, volume) \
  RANKFIT_EXTENSION(ROW, MPIX_##blocking##_init, BOOST_PP_ADD(arguments, 2), count_at_start<volume<int>>)

#define RANKFIT_EXTENSION(ROW, name, arguments, handler) ROW(name, arguments, handler)

/// The first four rows start and end MPI, and the preloaded library acts on them itself.
#define RANKFIT_MPI_CALLS(ROW)                                                                     \
  ROW(MPI_Init, 2, begin_recording)                                                                \
  ROW(MPI_Init_thread, 4, begin_recording)                                                         \
  ROW(MPI_Initialized, 1, pass_on)                                                                 \
  ROW(MPI_Finalize, 0, end_recording)                                                              \
  ROW(MPI_Start, 1, start_one)                                                                     \
  ROW(MPI_Startall, 2, start_all)                                                                  \
  ROW(MPI_Request_free, 1, free_request)                                                           \
  ROW(MPI_Comm_free, 1, free_communicator)                                                         \
  ROW(MPI_Comm_disconnect, 1, free_communicator)                                                   \
  ROW(MPI_Win_free, 1, free_window)                                                                \
                                                                                                   \
  RANKFIT_SEND(ROW, Send, Isend)                                                                   \
  RANKFIT_SEND(ROW, Bsend, Ibsend)                                                                 \
  RANKFIT_SEND(ROW, Rsend, Irsend)                                                                 \
  RANKFIT_SEND(ROW, Ssend, Issend)                                                                 \
  RANKFIT_BOTH_COUNTS(ROW, MPI_Sendrecv, 12, count_now, sendrecv_volume)                           \
  RANKFIT_BOTH_COUNTS(ROW, MPI_Isendrecv, 12, count_now, sendrecv_volume)                          \
  RANKFIT_BOTH_COUNTS(ROW, MPI_Sendrecv_replace, 9, count_now, replace_volume)                     \
  RANKFIT_BOTH_COUNTS(ROW, MPI_Isendrecv_replace, 9, count_now, replace_volume)                    \
  ROW(MPI_Psend_init, 9, count_at_start<partitioned_volume>)                                       \
                                                                                                   \
  RANKFIT_WITH_REQUEST(ROW, Put, Rput, 8, put_volume)                                              \
  RANKFIT_WITH_REQUEST(ROW, Get, Rget, 8, get_volume)                                              \
  RANKFIT_WITH_REQUEST(ROW, Accumulate, Raccumulate, 9, accumulate_volume)                         \
  RANKFIT_WITH_REQUEST(ROW, Get_accumulate, Rget_accumulate, 12, get_accumulate_volume)            \
  ROW(MPI_Fetch_and_op, 7, count_now<fetch_and_op_volume>)                                         \
  ROW(MPI_Compare_and_swap, 7, count_now<compare_and_swap_volume>)                                 \
                                                                                                   \
  RANKFIT_COLLECTIVE(ROW, Neighbor_allgather, Ineighbor_allgather, 7, neighbor_volume)             \
  RANKFIT_COLLECTIVE(ROW, Neighbor_allgatherv, Ineighbor_allgatherv, 8, neighbor_allgatherv_volume)\
  RANKFIT_COLLECTIVE(ROW, Neighbor_alltoall, Ineighbor_alltoall, 7, neighbor_volume)               \
  RANKFIT_COLLECTIVE(ROW, Neighbor_alltoallv, Ineighbor_alltoallv, 9, neighbor_alltoallv_volume)   \
  RANKFIT_COLLECTIVE(ROW, Neighbor_alltoallw, Ineighbor_alltoallw, 9, neighbor_alltoallw_volume)   \
                                                                                                   \
  RANKFIT_COLLECTIVE(ROW, Bcast, Ibcast, 5, bcast_volume)                                          \
  RANKFIT_COLLECTIVE(ROW, Gather, Igather, 8, gather_volume)                                       \
  RANKFIT_COLLECTIVE(ROW, Gatherv, Igatherv, 9, gatherv_volume)                                    \
  RANKFIT_COLLECTIVE(ROW, Scatter, Iscatter, 8, scatter_volume)                                    \
  RANKFIT_COLLECTIVE(ROW, Scatterv, Iscatterv, 9, scatterv_volume)                                 \
  RANKFIT_COLLECTIVE(ROW, Allgather, Iallgather, 7, alltoall_volume)                               \
  RANKFIT_COLLECTIVE(ROW, Allgatherv, Iallgatherv, 8, allgatherv_volume)                           \
  RANKFIT_COLLECTIVE(ROW, Alltoall, Ialltoall, 7, alltoall_volume)                                 \
  RANKFIT_COLLECTIVE(ROW, Alltoallv, Ialltoallv, 9, alltoallv_volume)                              \
  RANKFIT_COLLECTIVE(ROW, Alltoallw, Ialltoallw, 9, alltoallw_volume)                              \
  RANKFIT_COLLECTIVE(ROW, Reduce, Ireduce, 7, reduce_volume)                                       \
  RANKFIT_COLLECTIVE(ROW, Allreduce, Iallreduce, 6, allreduce_volume)                              \
  RANKFIT_COLLECTIVE(ROW, Scan, Iscan, 6, scan_volume)                                             \
  RANKFIT_COLLECTIVE(ROW, Exscan, Iexscan, 6, scan_volume)                                         \
  RANKFIT_COLLECTIVE(ROW, Reduce_scatter, Ireduce_scatter, 6, reduce_scatter_volume)               \
  RANKFIT_COLLECTIVE(ROW, Reduce_scatter_block, Ireduce_scatter_block, 6, reduce_block_volume)

// NOLINTEND(bugprone-macro-parentheses)
// clang-format on
