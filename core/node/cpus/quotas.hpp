#pragma once

#include "core/node/cpus/region_matcher.hpp"

namespace rankfit {

/// How many units of one leaf a rank gets.
struct Quota {
  int rank = 0;
  int leaf = 0;
  int units = 0;
};

/// Turns the regions that ranks were matched to into quotas of the leaves. It borrows its
/// arguments.
class Quotas {
 public:
  Quotas(const CpuProblem& problem, const GpuOptions& options, const RegionTree& tree);

  /// Of each region.
  [[nodiscard]] std::vector<int> free_units() const;

  /// Gives ranks the number of cores that they ask for: beside their GPUs, then the nearest in
  /// their region, then the nearest anywhere. False if their cpusets have too few.
  [[nodiscard]] bool grant(std::span<const int> ranks, std::span<const RegionChoice> choices);

  /// Holds `share` units of its leaf for each flexible rank.
  void reserve(std::span<const int> ranks, std::span<const RegionChoice> choices, int share);

  /// Divides what is not granted between the flexible ranks, and returns all quotas. The ranks of a
  /// leaf get equal parts; a rank with several GPUs may get a part beside each of them.
  [[nodiscard]] std::vector<Quota> finish() const;

  [[nodiscard]] const GpuOptions::Option& option_of(int rank) const {
    return options_->all()[choices_[rank].option];
  }

 private:
  [[nodiscard]] bool may_use(int rank, int leaf) const;
  [[nodiscard]] std::vector<int> leaves_beside(int rank, int gpu) const;
  void add_wishes(int rank, std::vector<Quota>& wishes) const;
  void grant_in_proportion(std::span<const Quota> wishes);
  void fill_from(int rank, int region);
  void take(const Quota& quota);
  [[nodiscard]] std::vector<Quota> flexible_quotas(bool beside_each_gpu) const;
  [[nodiscard]] int smallest_total(std::span<const Quota> quotas) const;

  const CpuProblem* problem_;
  const GpuOptions* options_;
  const RegionTree* tree_;
  std::vector<RegionChoice> choices_;  // of each rank
  std::vector<int> missing_;           // likewise
  std::vector<int> first_leaf_;        // likewise: the first that it got units of, or -1
  std::vector<int> free_;              // of each leaf
  std::vector<int> reserved_;          // likewise
  std::vector<int> flexible_;          // ranks
  std::vector<Quota> granted_;
};

}  // namespace rankfit
