#include "core/node/nic_loads.hpp"

#include <algorithm>

#include "core/matching/even_loads.hpp"
#include "core/matching/matcher.hpp"
#include "topology/nic_capacity.hpp"

namespace rankfit {
namespace {

/// Whether a second port would add less than half of what the first carries.
bool fills_its_link(const Nic& nic) {
  return pcie_megabits(nic) > 0 && 2 * pcie_megabits(nic) < 3 * std::int64_t{nic.megabits()};
}

}  // namespace

NicLoads::NicLoads(std::span<const NicOffer> offers) : loads_(offers.size(), 0) {
  const int count = static_cast<int>(offers.size());
  const auto card = [&](int offer) { return card_of(*offers[offer].nic); };
  const auto hash = [&](int offer) { return hash_in(card(offer).domain, card(offer).bus); };
  cards_ = classify(count, hash, [&](int one, int other) { return card(one) == card(other); });
  channels_ = classify(count, hash, [&](int one, int other) {
    return one == other || (card(one) == card(other) && fills_its_link(*offers[one].nic) &&
                            fills_its_link(*offers[other].nic));
  });
}

std::vector<int> NicLoads::channel_loads() const {
  std::vector<int> loads(channels_.count(), 0);
  for (std::size_t offer = 0; offer < loads_.size(); ++offer)
    loads[channels_.of[offer]] += loads_[offer];
  return loads;
}

/// Even loads leave each channel a choice of one rank more or less. That rank costs by the load
/// which its card would then have.
void NicLoads::spread_over_cards(CostTable& costs, const Classes& ranks) const {
  const std::vector<int> loads = channel_loads();
  const Classes alike = alike_devices(costs, loads);
  const std::vector<LoadRange> ranges =
      even_loads({costs, ranks.size, static_cast<int>(ranks.of.size()), loads}, alike);
  const auto card = [&](int channel) { return cards_.of[channels_.first[channel]]; };
  std::vector<int> card_loads(cards_.count(), 0);
  for (int channel = 0; channel < channels_.count(); ++channel)
    card_loads[card(channel)] += loads[channel] + ranges[alike.of[channel]].least;
  const int lightest = std::ranges::min(card_loads);
  constexpr int most_steps = 1023;  // keeps the costs below 2^29
  for (int channel = 0; channel < channels_.count(); ++channel) {
    const LoadRange& range = ranges[alike.of[channel]];
    if (range.most == range.least) continue;
    const int steps = std::min(card_loads[card(channel)]++ - lightest, most_steps);
    for (int group = 0; group < costs.groups(); ++group) {
      int& cost = costs.row(group)[channel];
      if (cost != CostTable::forbidden) cost += steps * (highest_cost + 1);
    }
  }
}

std::vector<int> NicLoads::add(const CostTable& costs, const Classes& ranks) {
  CostTable by_channel(costs.groups(), channels_.count());
  for (int group = 0; group < costs.groups(); ++group) {
    for (int offer = 0; offer < costs.devices(); ++offer) {
      int& cost = by_channel.row(group)[channels_.of[offer]];
      cost = std::min(cost, costs.row(group)[offer]);
    }
  }
  if (cards_.count() < channels_.count()) spread_over_cards(by_channel, ranks);
  std::vector<int> chosen = assign(by_channel, ranks, channel_loads());

  for (std::size_t rank = 0; rank < chosen.size(); ++rank) {
    const int channel = chosen[rank];
    const std::span<const int> row = costs.row(ranks.of[rank]);
    const auto key = [&](int offer) {
      return std::tuple(row[offer] == CostTable::forbidden, loads_[offer], row[offer]);
    };
    int best = channels_.first[channel];
    for (int offer = best + 1; offer < costs.devices() && channels_.size[channel] > 1; ++offer) {
      if (channels_.of[offer] == channel && key(offer) < key(best)) best = offer;
    }
    ++loads_[chosen[rank] = best];
  }
  return chosen;
}

}  // namespace rankfit
