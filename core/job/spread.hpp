#pragma once

#include <rankfit/plan.hpp>
#include <span>

namespace rankfit {

/// What a host has room for, before its slots are counted.
struct HostRoom {
  int natural = 0;
  int with_own_cores = 0;
  int with_own_threads = 0;
};

/// The most ranks that the host's slots allow.
int slot_limit(const Host& host, bool oversubscribe);

/// The automatic plan's ranks for each host: in proportion to their natural numbers, with cores of
/// their own while any host has some, then threads. Ranks past that are left for the planner to
/// oversubscribe or refuse; ranks past the slots are an Error.
std::vector<int> spread_evenly(std::span<const Host> hosts, std::span<const HostRoom> rooms,
                               std::optional<int> ranks, bool oversubscribe);

/// A pattern's ranks for each host: they are filled in turn. `taken` ranks are there already.
std::vector<int> fill_in_turn(std::span<const Host> hosts, std::span<const int> room,
                              std::span<const int> taken, std::optional<int> ranks,
                              bool oversubscribe);

}  // namespace rankfit
