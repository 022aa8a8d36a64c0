#pragma once

#include <span>
#include <string>

#include "core/order/slots.hpp"

// An order as launchers take it, where `slot_of[r]` is rank r's slot. Hosts that a launcher could
// not tell apart, or whose names it could misread, are an Error of kind input.

namespace rankfit::order {

/// Cray MPICH's MPICH_RANK_ORDER: the ranks in slot order, with a line for each host.
std::string as_cray_rank_order(const Slots& slots, std::span<const int> slot_of);

/// For SLURM_HOSTFILE: each rank's host.
std::string as_slurm_hostfile(const Slots& slots, std::span<const int> slot_of);

/// For Hydra's -f: a host and a count for each run of ranks.
std::string as_hydra_hostfile(const Slots& slots, std::span<const int> slot_of);

/// Open MPI's rankfile, where a host's slots take `cores_per_slot` of its cores each, in order.
std::string as_counted_rankfile(const Slots& slots, std::span<const int> slot_of,
                                int cores_per_slot);

/// What a host file makes of an order: each host's ranks take its slots in ascending order.
std::vector<int> ascending_on_each_host(const Slots& slots, std::span<const int> slot_of);

/// Refuses hosts that cannot be written into a launcher's file.
void check_host_names(const Slots& slots);

}  // namespace rankfit::order
