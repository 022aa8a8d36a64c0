#pragma once

#include "core/matching/matcher.hpp"
#include "core/node/cpus/planner.hpp"

namespace rankfit {

/// The ranks of a problem that take one GPU each, among others whose GPUs are settled. It borrows
/// the problem.
class SingleGpuRanks {
 public:
  /// `bindings` have GPUs with even loads for all the ranks.
  SingleGpuRanks(const CpuProblem& problem, std::span<const Binding> bindings);

  /// Their local ranks, ascending. Everything else here is by index into this list.
  [[nodiscard]] const std::vector<int>& all() const { return ranks_; }
  [[nodiscard]] int size() const { return static_cast<int>(ranks_.size()); }
  [[nodiscard]] bool sees(int index, int gpu) const { return sights_[sight_[index]][gpu]; }
  [[nodiscard]] bool see_the_same() const { return sights_.size() == 1; }
  /// Those of the other ranks on each GPU.
  [[nodiscard]] const std::vector<int>& loads() const { return loads_; }
  /// Each GPU's position in the order that spreads ranks over the machine.
  [[nodiscard]] const std::vector<int>& positions() const { return positions_; }
  [[nodiscard]] const std::vector<int>& tiers() const { return tiers_; }

  /// Ranks that see the same GPUs and have the same key.
  [[nodiscard]] Classes alike(std::span<const int> keys) const;

  /// A GPU for each by the best matching, where `cost(index, gpu)` is the same within `groups`.
  template <class Cost>
  [[nodiscard]] std::vector<int> matched(const Classes& groups, Cost cost) const {
    CostTable costs(groups.count(), static_cast<int>(loads_.size()));
    for (int group = 0; group < groups.count(); ++group) {
      const int index = groups.first[group];
      for (int gpu = 0; gpu < costs.devices(); ++gpu) {
        if (sees(index, gpu)) costs.row(group)[positions_[gpu]] = cost(index, gpu);
      }
    }
    return matched_by_position(costs, groups);
  }

 private:
  [[nodiscard]] std::vector<int> matched_by_position(const CostTable& costs,
                                                     const Classes& groups) const;

  std::vector<int> ranks_;
  std::vector<std::vector<bool>> sights_;  // the different sets of GPUs that they see
  std::vector<int> sight_;
  std::vector<int> loads_;
  std::vector<int> positions_;
  std::vector<int> tiers_;
};

/// Matches the ranks that take one GPU to GPUs again, now that their CPUs are known, if that brings
/// them nearer.
void rematch_gpus(const CpuProblem& problem, std::span<Binding> bindings);

}  // namespace rankfit
