#pragma once

#include <rankfit/plan.hpp>
#include <span>

#include "core/node/empty_node.hpp"

namespace rankfit {

/// Ranks that ask for the same.
struct Demand {
  int ranks = 0;
  RankRequest request;
};

/// The ranks of each program on each host.
using RankCounts = std::vector<std::vector<int>>;

/// Divides the programs of a job between hosts, so that they fit and share GPUs as little as can
/// be found. Consecutive ranks fill the hosts in blocks, unless another division is better.
/// `rooms` are for a rank of one core and one GPU.
RankCounts divide_programs(std::span<const Host> hosts, std::span<const NodeRoom> rooms,
                           std::span<const Demand> programs, const PlanOptions& options);

}  // namespace rankfit
