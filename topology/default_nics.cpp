#include <algorithm>
#include <map>
#include <rankfit/paths.hpp>
#include <tuple>
#include <vector>

#include "topology/nic_capacity.hpp"

namespace rankfit {
namespace {

using NicList = std::vector<const Nic*>;

/// Links and totals are rough measures, so only this factor between them decides.
constexpr int far_wider = 4;

/// What the NICs can carry together; 0 if that of one is unknown.
std::int64_t total_capacity(const NicList& nics) {
  std::map<PciAddress, std::int64_t> of_card;
  for (const Nic* nic : nics) {
    if (capacity_of(nic) == 0) return 0;
    std::int64_t& card = of_card[card_of(*nic)];
    card = least_known(card + capacity_of(nic), pcie_megabits(*nic));
  }
  std::int64_t total = 0;
  for (const auto& [card, megabits] : of_card) total += megabits;
  return total;
}

int best_rate(const NicList& nics) {
  return std::ranges::max(nics, {}, &Nic::megabits)->megabits();
}

/// A virtual function shares its physical function's wire, so it adds no bandwidth.
void drop_virtual_functions(NicList& nics) {
  const NicList all = nics;
  std::erase_if(nics, [&](const Nic* nic) {
    return nic->physical_function && std::ranges::any_of(all, [&](const Nic* other) {
             return other != nic && other->location.address() == nic->physical_function;
           });
  });
}

/// A port of unknown rate is kept.
void drop_slow_ports(NicList& nics) {
  const int best = best_rate(nics);
  std::erase_if(nics,
                [&](const Nic* nic) { return nic->megabits() > 0 && nic->megabits() <= best / 2; });
}

/// A fast port behind a narrow link is no fast NIC. A link of unknown width is kept.
void drop_narrow_links(NicList& nics) {
  const std::int64_t best = capacity_of(std::ranges::max(nics, {}, capacity_of));
  std::erase_if(nics, [&](const Nic* nic) {
    const std::int64_t link = pcie_megabits(*nic);
    return link > 0 && (nic->megabits() > 0 ? link * 2 < best : link * far_wider <= best);
  });
}

void drop_narrow_fabrics(std::map<Fabric, NicList>& fabrics) {
  std::int64_t widest = 0;
  for (const auto& [fabric, nics] : fabrics) widest = std::max(widest, total_capacity(nics));
  std::erase_if(fabrics, [&](const auto& fabric) {
    const std::int64_t total = total_capacity(fabric.second);
    return total > 0 && total * far_wider <= widest;
  });
}

}  // namespace

std::vector<const Nic*> default_nics(const Topology& topology) {
  std::map<Fabric, NicList> fabrics;  // in order of preference
  for (const Nic& nic : topology.nics()) {
    if (nic.usable() && !nic.management) fabrics[nic.fabric].push_back(&nic);
  }
  for (auto& [fabric, nics] : fabrics) drop_virtual_functions(nics);
  std::erase_if(fabrics, [](const auto& fabric) { return fabric.second.empty(); });
  if (fabrics.empty()) return {};
  if (fabrics.size() > 1) fabrics.erase(Fabric::ethernet);
  for (auto& [fabric, nics] : fabrics) {
    drop_narrow_links(nics);
    drop_slow_ports(nics);
  }
  drop_narrow_fabrics(fabrics);

  const auto lacks_rates = [](const auto& fabric) { return best_rate(fabric.second) == 0; };
  if (std::ranges::any_of(fabrics, lacks_rates)) return fabrics.begin()->second;
  const auto merit = [](const auto& fabric) {
    const NicList& nics = fabric.second;
    return std::tuple(capacity_of(std::ranges::max(nics, {}, capacity_of)), total_capacity(nics));
  };
  return std::ranges::max_element(fabrics, {}, merit)->second;
}

}  // namespace rankfit
