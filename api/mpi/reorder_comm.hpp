#pragma once

#include <rankfit/reorder.hpp>

namespace rankfit::mpi {

// reorder(MPI_Comm) and cart_create(MPI_Comm), for a caller that has comm's Communicator already.

MPI_Comm reorder_comm(MPI_Comm comm, Communicator& job, std::vector<Neighbour> neighbours,
                      const OrderOptions& options, NewRank* outcome = nullptr);

MPI_Comm cart_comm(MPI_Comm comm, Communicator& job, const std::vector<int>& dims,
                   std::vector<int> periods, const OrderOptions& options,
                   NewRank* outcome = nullptr);

}  // namespace rankfit::mpi
