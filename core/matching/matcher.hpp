#pragma once

#include <climits>
#include <compare>
#include <cstdint>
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

/// Less is better, field by field.
struct MatchScore {
  std::int64_t unplaced = 0;
  std::int64_t crowding = 0;  ///< the sum of the devices' squared loads
  std::int64_t cost = 0;

  bool operator==(const MatchScore&) const = default;
  auto operator<=>(const MatchScore&) const = default;
};

/// Some ranks of one group, and the device that they take.
struct Share {
  int group = 0;
  int device = 0;
  int ranks = 0;
};

/// Gives devices to `count` ranks, at most `supply[g]` of them from group g, with the best score.
/// Devices may start with `loads`.
std::vector<Share> match(const CostTable& costs, std::span<const int> supply, int count,
                         std::span<const int> loads = {});

MatchScore score(const CostTable& costs, std::span<const Share> shares, int count);

/// Gives each rank a device, or -1 if all are forbidden it, with the best score. Class g of `ranks`
/// is group g, and ranks take devices that are alike in turn. Devices may start with `loads`.
std::vector<int> assign(const CostTable& costs, const Classes& ranks,
                        std::span<const int> loads = {});

// The first and the last step of assign(), around the flow.

/// Devices that have the same load and cost every group the same.
Classes alike_devices(const CostTable& costs, std::span<const int> loads = {});

/// Turns shares of classes of devices, in the order of their groups, into a device for each rank.
std::vector<int> deal(std::vector<Share> shares, const Classes& ranks, const Classes& devices);

}  // namespace rankfit
