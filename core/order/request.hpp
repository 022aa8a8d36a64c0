#pragma once

// What the options of `rankfit order` come to.

#include <optional>
#include <vector>

#include "core/job/host_entry.hpp"
#include "core/options/settings.hpp"
#include "core/order/nodes/mesh.hpp"
#include "core/order/traffic.hpp"

namespace rankfit::order {

/// Refuses options that contradict one another.
void check_request(const Options& request);

/// The grid whose halo exchange is the traffic, if the options give one.
std::optional<Grid> grid_of(const Options& request);

/// Whether each node is to keep consecutive ranks.
bool orders_whole_nodes(const Options& request);

/// Whether the slots are those of a plan, and not just a number for each host.
bool needs_plan(const Options& request, const std::vector<HostEntry>& hosts);

/// Without a plan, only the rankfile has use for a placement option: a number of cores.
void refuse_placement_options(PlanOptions options);

/// The options of an order, as a program gave them by name.
OrderOptions order_options_of(const Options& request);

/// Adds a note if some ranks have no traffic.
void note_silent_ranks(const Traffic& traffic, std::vector<std::string>& notes);

}  // namespace rankfit::order
