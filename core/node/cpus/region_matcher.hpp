#pragma once

#include "core/matching/problem.hpp"
#include "core/node/cpus/gpu_options.hpp"
#include "core/node/cpus/regions.hpp"

namespace rankfit {

/// Where one rank goes.
struct RegionChoice {
  int option = 0;
  int region = 0;
};

/// Matches some ranks to GPU options and regions: with the GPUs' loads as even as can be, then as
/// many wholly local as can be, then as few remote, then as few as can be outside a leaf.
class RegionMatcher {
 public:
  /// `ranks` are ascending. It borrows `options` and `tree`.
  RegionMatcher(const CpuProblem& problem, const GpuOptions& options, const RegionTree& tree,
                std::vector<int> ranks);

  [[nodiscard]] const std::vector<int>& ranks() const { return ranks_; }

  struct Result {
    std::int64_t cost = 0;  ///< without its ties, which count for less than a larger share
    std::vector<RegionChoice> choices;  ///< in the order of ranks(); they follow the options' order
  };

  /// For ranks of `share` units each, in regions with these free units. Nothing if they do not fit.
  [[nodiscard]] std::optional<Result> match(std::span<const int> free_units, int share) const;

 private:
  void balance(std::vector<Allotment>& allotments, std::span<const int> free_units) const;
  [[nodiscard]] std::vector<RegionChoice> deal(std::vector<Allotment> regions,
                                               std::vector<Allotment> options) const;

  const GpuOptions& options_;
  const RegionTree& tree_;
  std::vector<int> ranks_;
  Classes groups_;       // of ranks_
  CostTable open_;       // from those groups to the options
  CostTable distances_;  // from the regions to the options
  std::vector<int> parents_;
};

}  // namespace rankfit
