#pragma once

#include <rankfit/reorder.hpp>

#include "api/order.hpp"

namespace rankfit::api {

/// Collective: the processes of `comm` in a better order, and Cartesian for a grid. `job` is its
/// Communicator.
MPI_Comm renumber(MPI_Comm comm, Communicator& job, RankTraffic traffic,
                  const OrderOptions& options, NewRank* outcome = nullptr);

}  // namespace rankfit::api
