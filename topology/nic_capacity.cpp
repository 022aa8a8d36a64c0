#include "topology/nic_capacity.hpp"

#include <algorithm>

namespace rankfit {

PciAddress card_of(const Nic& nic) {
  PciAddress card = nic.physical_function.value_or(nic.location.address());
  card.function = 0;
  return card;
}

std::int64_t pcie_megabits(const Nic& nic) {
  // The ports of virtual machines claim one slow lane, whatever is behind them.
  constexpr int least_credible_slot = 750;
  const std::vector<PciHop>& chain = nic.location.chain;
  std::int64_t mbps = chain.front().link.mbps;
  if (chain.size() > 1 && chain[1].link.mbps >= least_credible_slot)
    mbps = std::min<std::int64_t>(mbps, chain[1].link.mbps);
  // Port rates are those on the wire, where NCCL's 24 GB/s are 31.5.
  return mbps * 8 * 21 / 16;
}

std::int64_t least_known(std::int64_t one, std::int64_t other) {
  return one == 0 || other == 0 ? std::max(one, other) : std::min(one, other);
}

std::int64_t capacity_of(const Nic* nic) {
  return least_known(nic->megabits(), pcie_megabits(*nic));
}

}  // namespace rankfit
