#pragma once

#include <rankfit/testing/cluster.hpp>

namespace rankfit::testing {

/// Does the work of Cluster::run(). `costs` has an entry for each rank.
void run_simulation(std::span<const int> node_of_rank, const ClusterOptions& options,
                    const std::function<void(Communicator&)>& program, std::span<Cost> costs);

}  // namespace rankfit::testing
