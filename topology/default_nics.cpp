#include <algorithm>
#include <map>
#include <rankfit/paths.hpp>
#include <tuple>
#include <vector>

namespace rankfit {
namespace {

using NicList = std::vector<const Nic*>;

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
  for (auto& [fabric, nics] : fabrics) drop_slow_ports(nics);

  const auto lacks_rates = [](const auto& fabric) { return best_rate(fabric.second) == 0; };
  if (std::ranges::any_of(fabrics, lacks_rates)) return fabrics.begin()->second;
  return std::ranges::max_element(fabrics, {},
                                  [](const auto& fabric) {
                                    return std::tuple(best_rate(fabric.second),
                                                      fabric.second.size());
                                  })
      ->second;
}

}  // namespace rankfit
