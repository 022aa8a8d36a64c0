#pragma once

#include "core/audit/explain.hpp"
#include "core/audit/observed.hpp"

namespace rankfit {

/// Whether both give each rank the same CPUs and GPUs.
bool places_alike(std::span<const Placement> ranks, std::span<const Placement> others);

/// What running ranks are compared with: the decision for their own requests, if they were started
/// again under `rankfit run`, each unbound and seeing all of the job's GPUs. The request gains
/// "oversubscribe" if the ranks need it, and all the cores if their threads do.
DecidedNode decide_again(const ObservedNode& node, std::span<const RankState> states,
                         const AuditOptions& options);

}  // namespace rankfit
