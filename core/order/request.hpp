#pragma once

// What the options of `rankfit order` come to.

#include <optional>
#include <vector>

#include "core/job/host_entry.hpp"
#include "core/options/settings.hpp"
#include "core/order/job.hpp"
#include "core/order/network.hpp"

namespace rankfit::order {

/// Refuses options that contradict one another.
void check_request(const Options& request);

/// The grid whose halo exchange is the traffic, if the options give one.
std::optional<Grid> grid_of(const Options& request);

/// The hosts of a job that has no hostfile.
std::vector<HostEntry> hosts_for(const Options& request, int ranks, const Network* network);

/// Gives each host the slots of --ranks-per-node, if that is given.
void apply_ranks_per_node(const Options& request, int ranks, std::vector<HostEntry>& hosts);

/// Fills the hosts in turn, and knows nothing of their inside.
Slots plain_slots(const std::vector<HostEntry>& hosts, int each, int ranks, const Network* network);

/// Without a plan, only the rankfile has use for a placement option: a number of cores.
void refuse_placement_options(PlanOptions options);

/// The options of an order, as a program gave them by name.
OrderOptions order_options_of(const Options& request);

/// Adds a note if some ranks have no traffic.
void note_silent_ranks(OrderJob& job);

}  // namespace rankfit::order
