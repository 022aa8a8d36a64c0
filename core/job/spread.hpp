#pragma once

#include <rankfit/plan.hpp>
#include <span>

#include "core/node/empty_node.hpp"

namespace rankfit {

/// The most ranks that the host's slots allow.
int slot_limit(const Host& host, bool oversubscribe);

/// The automatic plan's ranks for each host: in proportion to their default numbers, with cores of
/// their own while any host has some, then threads. Ranks past that are left for the planner to
/// oversubscribe or refuse; ranks past the slots are an Error.
std::vector<int> spread_evenly(std::span<const Host> hosts, std::span<const NodeRoom> rooms,
                               std::optional<int> ranks, const PlanOptions& options);

/// For mapping by a level: each host in turn gets as many ranks as it has slots, or else room.
/// Ranks past that are spread evenly.
std::vector<int> fill_slots(std::span<const Host> hosts, std::span<const NodeRoom> rooms,
                            std::optional<int> ranks, const PlanOptions& options);

/// A pattern's ranks for each host: they are filled in turn. `taken` ranks are there already.
std::vector<int> fill_in_turn(std::span<const Host> hosts, std::span<const NodeRoom> rooms,
                              std::span<const int> taken, std::optional<int> ranks,
                              const PlanOptions& options);

}  // namespace rankfit
