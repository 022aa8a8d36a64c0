#include "core/matching/matcher.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>
#include <utility>

#include "core/matching/even_loads.hpp"

namespace rankfit {
namespace {

MatchingNetwork solved(const MatchProblem& problem, const Classes& devices) {
  return {problem, devices, even_loads(problem.partner ? *problem.partner : problem, devices),
          MatchingNetwork::Costs::minimised};
}

/// Hands out the devices of each class in turn.
class Dealer {
 public:
  explicit Dealer(const Classes& devices) : next_(devices.of.size()), turn_(devices.first) {
    for (int device = static_cast<int>(next_.size()) - 1; device >= 0; --device) {
      next_[device] = std::exchange(turn_[devices.of[device]], device);
    }
  }

  int deal(int kind) { return std::exchange(turn_[kind], next_[turn_[kind]]); }

  void deal(int kind, std::span<int> hands) {
    int turn = turn_[kind];
    if (next_[turn] == turn) {
      std::ranges::fill(hands, turn);
    } else {
      for (int& hand : hands) hand = std::exchange(turn, next_[turn]);
    }
    turn_[kind] = turn;
  }

 private:
  std::vector<int> next_;  // each class is a ring
  std::vector<int> turn_;
};

/// Turns allotments of classes into allotments of devices.
std::vector<Allotment> by_device(std::span<const Allotment> by_class, const Classes& devices) {
  Dealer dealer(devices);
  std::vector<Allotment> allotments;
  for (const auto& [group, kind, ranks] : by_class) {
    const int size = devices.size[kind];
    for (int turn = 0; turn < size && ranks >= size; ++turn)
      allotments.push_back({group, dealer.deal(kind), ranks / size});
    for (int turn = 0; turn < ranks % size; ++turn)
      allotments.push_back({group, dealer.deal(kind), 1});
  }
  return allotments;
}

}  // namespace

Matching match(const MatchProblem& problem) {
  const Classes devices = alike_devices(problem);
  const MatchingNetwork network = solved(problem, devices);
  return {by_device(network.allotments(), devices),
          by_device(network.partner_allotments(), devices)};
}

MatchScore score(const CostTable& costs, std::span<const Allotment> allotments, int count) {
  MatchScore total{.unplaced = count};
  std::vector<std::int64_t> loads(costs.devices(), 0);
  for (const Allotment& allotment : allotments) {
    total.unplaced -= allotment.ranks;
    total.cost += std::int64_t{allotment.ranks} * costs.row(allotment.group)[allotment.device];
    loads[allotment.device] += allotment.ranks;
  }
  total.squared_loads =
      std::inner_product(loads.begin(), loads.end(), loads.begin(), std::int64_t{0});
  return total;
}

std::vector<int> assign(const CostTable& costs, const Classes& ranks, std::span<const int> loads,
                        std::span<const int> tier) {
  const MatchProblem problem{.costs = costs,
                             .supply = ranks.size,
                             .count = static_cast<int>(ranks.of.size()),
                             .loads = loads,
                             .tier = tier};
  const Classes devices = tier.empty() ? alike_devices(costs, loads) : alike_devices(problem);
  return deal(solved(problem, devices).allotments(), ranks, devices);
}

std::vector<int> deal(std::vector<Allotment> allotments, const Classes& ranks,
                      const Classes& devices) {
  std::vector<Allotment*> next_allotment(ranks.count(), nullptr);
  for (Allotment& allotment : std::views::reverse(allotments))
    next_allotment[allotment.group] = &allotment;

  Dealer dealer(devices);
  std::vector<int> device_of(ranks.of.size(), -1);
  for (auto rank = ranks.of.begin(); rank != ranks.of.end();) {
    const int group = *rank;
    Allotment*& allotment = next_allotment[group];
    const auto limit = rank + std::min<std::ptrdiff_t>(allotment != nullptr ? allotment->ranks : 1,
                                                       ranks.of.end() - rank);
    const auto run_end =
        std::find_if(rank + 1, limit, [group](int other) { return other != group; });
    const std::span run(device_of.begin() + (rank - ranks.of.begin()), run_end - rank);
    rank = run_end;
    if (allotment == nullptr) continue;
    dealer.deal(allotment->device, run);
    allotment->ranks -= static_cast<int>(run.size());
    if (allotment->ranks == 0) ++allotment;
  }
  return device_of;
}

}  // namespace rankfit
