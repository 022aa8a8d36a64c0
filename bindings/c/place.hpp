#pragma once

#include <functional>

#include "bindings/c/placement.hpp"
#include "api/run/node_ranks.hpp"

namespace rankfit::c {

/// Meets the launcher's other ranks on this node. Where that fails, a bad option is the likelier
/// cause, and so is reported in its place.
NodeRanks meet_node_ranks(const RankfitOptions* options, std::string_view purpose);

/// The launcher's number for this rank, or its local one where there is none.
int number_in_job(const NodeRanks& ranks, const RankfitOptions* options);

using DevicesFor = std::function<std::unique_ptr<DeviceSource>(const TopologySource& machine,
                                                               const Request& request)>;

/// Collective: places the ranks of `job` on this machine. `result` is only checked for room.
RankfitPlacement place_job(Communicator& job, const RankfitOptions* options,
                           RankfitPlacement* const* result, const DevicesFor& devices_for);

}  // namespace rankfit::c
