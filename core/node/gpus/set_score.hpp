#pragma once

#include <compare>
#include <cstdint>

#include "core/node/gpus/gpu_sets.hpp"

namespace rankfit {

/// How good the GPU sets of some ranks are. Less is better, field by field, and scores add up.
struct SetScore {
  std::int64_t distance = 0;    ///< over pairs of a rank and a GPU, where it counts before links
  std::int32_t unlinked = 0;    ///< sets that links do not connect
  std::int32_t split = 0;       ///< sets that lie in several packages
  std::int64_t minus_mbps = 0;  ///< of the links inside the sets, over pairs of GPUs
  std::int64_t later_distance = 0;  ///< where it counts after links
  std::int32_t numa_nodes = 0;
  std::int32_t paths = 0;  ///< the PCIe path types inside the sets, over pairs of GPUs
  std::int32_t ties = 0;
  std::int32_t positions = 0;  ///< of the GPUs that are taken where not all are needed

  /// Adds the score of `times` more sets, or takes it away.
  void add(const SetScore& other, int times = 1);

  bool operator==(const SetScore&) const = default;
  auto operator<=>(const SetScore&) const = default;
};

inline SetScore operator+(SetScore one, const SetScore& other) {
  one.add(other);
  return one;
}

/// The most GPUs for which all pairs are tabled, and sets are searched for.
inline constexpr int most_searched_gpus = 128;

/// Scores the sets of one problem. It borrows its arguments.
class SetScorer {
 public:
  SetScorer(const Topology& topology, std::span<const Gpu> gpus, const GpuSetProblem& problem);

  /// For a rank of this group. It leaves out `positions`.
  [[nodiscard]] SetScore score(int group, const GpuSet& set) const;

  /// For a set for each rank.
  [[nodiscard]] SetScore total(std::span<const GpuSet> sets) const;

  /// Whether exchanging the two GPUs changes no score.
  [[nodiscard]] bool are_interchangeable(int one, int other) const;

 private:
  struct Pair {
    int mbps = 0;
    int path = 0;

    bool operator==(const Pair&) const = default;
  };

  [[nodiscard]] Pair pair(int one, int other) const {
    return pairs_.empty() ? look_up(one, other) : pairs_[one * gpus_.size() + other];
  }
  [[nodiscard]] Pair look_up(int one, int other) const;
  [[nodiscard]] bool is_connected(GpuSet set) const;

  const Topology& topology_;
  std::span<const Gpu> gpus_;
  const GpuSetProblem& problem_;
  std::vector<int> package_;
  std::vector<int> numa_node_;
  std::vector<Pair> pairs_;
};

}  // namespace rankfit
