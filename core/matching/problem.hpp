#pragma once

#include <climits>
#include <span>
#include <vector>

#include "core/matching/classes.hpp"

namespace rankfit {

/// What it costs to give a rank of each group each device.
class CostTable {
 public:
  static constexpr int forbidden = INT_MAX;

  CostTable(int groups, int devices)
      : groups_(groups),
        devices_(devices),
        costs_(static_cast<std::size_t>(groups) * devices, forbidden) {}

  [[nodiscard]] int groups() const { return groups_; }
  [[nodiscard]] int devices() const { return devices_; }
  [[nodiscard]] std::span<int> row(int group) { return {costs_.data() + start(group), start(1)}; }
  [[nodiscard]] std::span<const int> row(int group) const {
    return {costs_.data() + start(group), start(1)};
  }

 private:
  [[nodiscard]] std::size_t start(int group) const {
    return static_cast<std::size_t>(group) * devices_;
  }

  int groups_;
  int devices_;
  std::vector<int> costs_;
};

/// A bipartite matching between groups of alike ranks and devices. The best one places as many
/// ranks as can be, then loads the devices as evenly as can be, then costs the least. It borrows
/// its lists, and those after `count` may be empty.
struct MatchProblem {
  static constexpr int most_preferences = 64;

  const CostTable& costs;
  std::span<const int> supply;  ///< the most ranks that each group sends
  int count = 0;                ///< the ranks to place in all
  std::span<const int> loads;   ///< those that the devices have already
  /// The most ranks that each group sends to one device. A group of n ranks that take k different
  /// devices each has the supply n * k and the limit n.
  std::span<const int> pair_limit;
  /// For groups that nest: the group whose supply each one's ranks count against too, or -1.
  std::span<const int> parent;
  /// Where loads cannot be equal and nothing else decides, the devices with the lowest numbers get
  /// one rank more. The numbers are below `most_preferences`.
  std::span<const int> preference;
  /// A second matching to the same devices, which must give them the same loads. It alone settles
  /// how even those can be, and of its costs only `forbidden` counts.
  const MatchProblem* partner = nullptr;
  /// Where loads cannot be equal, the devices of the lowest tiers get one rank more, whatever that
  /// costs. The numbers are below `most_preferences`.
  std::span<const int> tier;
};

/// Some ranks of one group, and the device that they take.
struct Allotment {
  int group = 0;
  int device = 0;
  int ranks = 0;
};

/// Devices that have the same key and cost every group the same. `keys` may be empty.
Classes alike_devices(const CostTable& costs, std::span<const int> keys = {});

/// Devices that nothing in the problem tells apart.
Classes alike_devices(const MatchProblem& problem);

}  // namespace rankfit
