#pragma once

#include "core/matching/problem.hpp"
#include "core/node/nic_pick.hpp"

namespace rankfit {

/// Keeps the loads of NICs even over what they really share. The functions of a card count as one
/// device where one port nearly fills its PCIe link. Elsewhere each counts, and their card breaks
/// ties.
class NicLoads {
 public:
  static constexpr int highest_cost = (1 << 18) - 1;

  explicit NicLoads(std::span<const NicOffer> offers);

  /// Gives each rank one more of the offers, by a matching. Every group may have some, at a cost of
  /// at most `highest_cost`.
  std::vector<int> add(const CostTable& costs, const Classes& ranks);

  /// The offers that count as one device.
  [[nodiscard]] const Classes& channels() const { return channels_; }

 private:
  [[nodiscard]] std::vector<int> channel_loads() const;
  void spread_over_cards(CostTable& costs, const Classes& ranks) const;

  Classes cards_;
  Classes channels_;
  std::vector<int> loads_;
};

}  // namespace rankfit
