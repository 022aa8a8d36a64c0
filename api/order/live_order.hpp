#pragma once

#include <rankfit/order.hpp>

namespace rankfit::order {

// new_rank() and new_cart_rank() on this machine, with SLURM_TOPOLOGY_ADDR as the default address.

NewRank new_rank_live(Communicator& job, const std::vector<Neighbour>& neighbours,
                      const OrderOptions& options);

NewRank new_cart_rank_live(Communicator& job, const std::vector<int>& dims,
                           const std::vector<int>& periods, const OrderOptions& options);

}  // namespace rankfit::order
