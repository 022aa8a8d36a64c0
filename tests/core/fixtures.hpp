#pragma once

#include <algorithm>
#include <random>
#include <rankfit/plan.hpp>
#include <rankfit/testing/presets.hpp>
#include <rankfit/testing/sources.hpp>

#include "core/audit/explain.hpp"
#include "tests/support/machines.hpp"
#include "tests/support/support.hpp"

namespace rankfit::tests {

class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}

  int between(int least, int most) {
    return least + static_cast<int>(engine_() % (most - least + 1));
  }
  bool one_in(int odds) { return between(1, odds) == 1; }

  template <class Item>
  const Item& one_of(const std::vector<Item>& items) {
    return items[between(0, static_cast<int>(items.size()) - 1)];
  }

  /// At least one of the items, in a new order.
  template <class Item>
  std::vector<Item> some_of(std::vector<Item> items) {
    std::ranges::shuffle(items, engine_);
    items.resize(between(1, static_cast<int>(items.size())));
    return items;
  }

 private:
  std::mt19937 engine_;
};

/// Steps `digits` to the next of all their combinations; false after the last.
inline bool next_combination(std::vector<int>& digits, const std::vector<int>& bases) {
  for (std::size_t place = 0; place < digits.size(); ++place) {
    if (++digits[place] < bases[place]) return true;
    digits[place] = 0;
  }
  return false;
}

/// A rank that holds `cpus` and sees these of the machine's GPUs, or all.
inline RankFacts rank_on(const Topology& machine, const CpuSet& cpus,
                         const std::optional<std::vector<int>>& gpus = std::nullopt) {
  std::vector<GpuId> ids;
  for (const int gpu : gpus.value_or(std::vector<int>())) ids.push_back(machine.gpus()[gpu].id);
  const auto devices =
      gpus ? testing::FakeDeviceSource(machine, ids) : testing::FakeDeviceSource(machine);
  return {0, {"node", cpus, machine.allowed_cpus()}, devices.visible_gpus()};
}

/// The ranks that have no request of their own take that of the options.
inline NodeRequest request_of(const Topology& machine, std::vector<RankFacts> ranks,
                              CpuPolicy policy = CpuPolicy::keep, const PlanOptions& options = {}) {
  for (int number = 0; RankFacts & rank : ranks) {
    rank.rank = number++;
    if (rank.request == RankRequest()) rank.request = request_in(options);
  }
  return {machine, RankList(std::move(ranks)), policy, options};
}

inline Plan decided(const Topology& machine, std::vector<RankFacts> ranks,
                    CpuPolicy policy = CpuPolicy::keep, const PlanOptions& options = {}) {
  return explained_plan(DecidedNode(request_of(machine, std::move(ranks), policy, options)));
}

/// Two nodes of 2 sockets x 2 cores x 2 threads, whose first GPU is on the second socket.
inline std::vector<Host> two_hosts() {
  const Topology machine(with_gpus(machine_of({.packages = 2, .cores = 2, .threads = 2}), {1, 0}));
  return {{"a", machine}, {"b", machine}};
}

template <class Describe>
std::string each_rank(const Plan& plan, Describe describe) {
  std::string text;
  for (const Placement& rank : plan.ranks)
    text.append(text.empty() ? "" : " ").append(describe(rank));
  return text;
}

inline std::string cpus_of(const Plan& plan) {
  return each_rank(plan, [](const Placement& rank) { return to_string(rank.cpus); });
}

/// Each rank's GPUs by their bus, which with_gpus() counts from 1: "1 2+3".
inline std::string buses_of(const Plan& plan) {
  return each_rank(plan, [](const Placement& rank) {
    std::string buses;
    for (const PlacedGpu& gpu : rank.gpus)
      buses.append(buses.empty() ? "" : "+").append(std::to_string(gpu.id.pci.bus));
    return buses.empty() ? "-" : buses;
  });
}

inline std::string nics_of(const Plan& plan) {
  return each_rank(plan, [](const Placement& rank) {
    std::string names;
    for (const PlacedNic& nic : rank.nics) names.append(names.empty() ? "" : "+").append(nic.name);
    return names;
  });
}

/// The finding's message, or "" if the plan has none with this code.
inline std::string finding(const Plan& plan, std::string_view code) {
  const auto found = std::ranges::find(plan.findings, code, &Finding::code);
  return found == plan.findings.end() ? "" : found->message;
}

}  // namespace rankfit::tests
