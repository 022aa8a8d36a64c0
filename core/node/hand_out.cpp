#include "core/node/hand_out.hpp"

#include <algorithm>
#include <utility>

#include "core/matching/matcher.hpp"

namespace rankfit {

CpuSet permitted(const CpuSet& cpus, const RankFacts& rank) {
  return rank.process.allowed.empty() ? cpus : cpus & rank.process.allowed;
}

bool suits(const Seat& seat, const NodeGpus& node, std::span<const RankFacts> ranks, int rank) {
  const CpuSet& cpuset = ranks[rank].process.allowed;
  return (cpuset.empty() || cpuset.includes(seat.cpus)) &&
         std::ranges::all_of(seat.gpus, [&](int gpu) { return node.ordinal(rank, gpu) >= 0; });
}

std::optional<std::vector<Seat>> hand_out(const NodeGpus& node, std::span<const RankFacts> ranks,
                                          std::vector<Seat> seats) {
  const int count = static_cast<int>(ranks.size());
  int in_order = 0;
  while (in_order < count && suits(seats[in_order], node, ranks, in_order)) ++in_order;
  if (in_order == count) return seats;

  const Classes alike = classify(
      count, [&](int rank) { return node.list_index(rank); },
      [&](int a, int b) {
        return node.list_index(a) == node.list_index(b) &&
               ranks[a].process.allowed == ranks[b].process.allowed;
      });
  CostTable costs(alike.count(), count);
  for (int group = 0; group < alike.count(); ++group) {
    for (int seat = 0; seat < count; ++seat) {
      if (suits(seats[seat], node, ranks, alike.first[group])) costs.row(group)[seat] = 0;
    }
  }
  std::vector<Seat> by_rank;
  for (const int seat : assign(costs, alike)) {
    if (seat < 0 || seats[seat].cpus.empty()) return std::nullopt;
    by_rank.push_back(std::exchange(seats[seat], {}));
  }
  return by_rank;
}

}  // namespace rankfit
