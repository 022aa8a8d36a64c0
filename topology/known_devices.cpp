#include "topology/known_devices.hpp"

#include <algorithm>
#include <array>

#include "topology/nic_capacity.hpp"

namespace rankfit {

// An HGX B200 board manages its NVSwitches through a ConnectX-7 on two lanes, with four InfiniBand
// functions that a cloud may show as separate devices. No adapter has so many, or so few lanes.
void mark_management_ports(std::span<Nic> nics, std::span<const Gpu> gpus) {
  constexpr unsigned connectx7 = 0x1021;
  constexpr unsigned first_blackwell = 0x2900;
  const bool has_blackwell = std::ranges::any_of(gpus, [](const Gpu& gpu) {
    return gpu.vendor == Vendor::nvidia && gpu.pci_device >= first_blackwell;
  });
  const auto is_candidate = [](const Nic& nic) {
    return nic.pci_device == connectx7 && nic.fabric == Fabric::infiniband &&
           !nic.physical_function;
  };
  for (Nic& nic : nics) {
    if (!is_candidate(nic)) {
      nic.management = false;
      continue;
    }
    const auto functions = std::ranges::count_if(nics, [&](const Nic& other) {
      return is_candidate(other) && card_of(other) == card_of(nic);
    });
    const int mbps = nic.location.chain.front().link.mbps;
    nic.management = functions == 4 || (has_blackwell && mbps > 0 && mbps <= link_mbps(16, 2));
  }
}

int c2c_mbps_of_model(const Gpu& gpu) {
  // GH200, GB200 and GB300.
  constexpr std::array on_grace{0x2342U, 0x2345U, 0x2348U, 0x2941U, 0x31c2U, 0x31c3U};
  constexpr std::array names{"GH200", "GB200", "GB300"};
  const auto is_named = [&](const char* name) { return gpu.name.find(name) != gpu.name.npos; };
  const bool has_c2c =
      gpu.vendor == Vendor::nvidia &&
      (std::ranges::count(on_grace, gpu.pci_device) > 0 || std::ranges::any_of(names, is_named));
  return has_c2c ? 450'000 : 0;
}

}  // namespace rankfit
