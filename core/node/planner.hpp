#pragma once

#include <optional>

#include "core/node/binding.hpp"
#include "core/node/claims.hpp"

namespace rankfit {

struct SeatRequest {
  CpuSet pool;
  std::vector<Claim> claims;
  int ranks = 0;
  /// The exact cores for a rank of each claim. If empty, shares are as large as can be.
  std::vector<int> cores;
};

/// Seats in the order of their claims, no two with a CPU in common; nothing if they do not fit.
std::optional<std::vector<Seat>> try_seats(const Topology& topology, const NodeGpus& node,
                                           const SeatRequest& request);

/// The automatic plan for ranks that are all alike. If they do not fit, an Error says what would.
std::vector<Seat> plan_seats(const Topology& topology, const NodeGpus& node, const CpuSet& pool,
                             int ranks, const PlanOptions& options);

/// The most ranks that `pool` takes without oversubscribing.
int capacity(const Topology& topology, const CpuSet& pool, const PlanOptions& options);

}  // namespace rankfit
