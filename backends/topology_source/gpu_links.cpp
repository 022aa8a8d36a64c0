#include "backends/topology_source/gpu_links.hpp"

#include <algorithm>
#include <array>

namespace rankfit {

int nvlink_mbps_of_capability(int capability) {
  constexpr int pascal = 60;
  constexpr int blackwell = 100;
  constexpr int ga102 = 86;
  if (capability >= blackwell) return 50'000;
  if (capability == ga102) return 14'062;  // NVLink 3.1, whose four links carry 56.25 GB/s
  return capability == pascal ? 20'000 : 25'000;
}

int nvlink_mbps_of_model(unsigned pci_device) {
  if (pci_device >= 0x2900) return nvlink_mbps_of_capability(100);
  if (pci_device >> 7 == 0x2200 >> 7) return nvlink_mbps_of_capability(86);
  return nvlink_mbps_of_capability(pci_device >> 4 == 0x15f ? 60 : 70);
}

int xgmi_mbps_of_model(unsigned pci_device) {
  return pci_device >= first_mi300_device ? 64'000 : 50'000;
}

std::vector<GpuLink> mi250x_links(std::span<const Gpu> dies) {
  // Two dies, and the number of links between them.
  constexpr std::array<std::array<int, 3>, 12> wiring{{{0, 1, 4},
                                                       {2, 3, 4},
                                                       {4, 5, 4},
                                                       {6, 7, 4},
                                                       {0, 6, 2},
                                                       {2, 4, 2},
                                                       {0, 2, 1},
                                                       {1, 3, 1},
                                                       {1, 5, 1},
                                                       {3, 7, 1},
                                                       {4, 6, 1},
                                                       {5, 7, 1}}};
  std::vector<GpuLink> links;
  links.reserve(wiring.size());
  for (const auto& [from, to, count] : wiring) {
    links.push_back({dies[from].id, dies[to].id, count * 50'000, LinkKind::xgmi, count});
  }
  return links;
}

bool use_published_xgmi(std::span<const Gpu> gpus, std::vector<GpuLink>& links) {
  constexpr unsigned mi250x_on_ex235a = 0x7408;
  std::vector<Gpu> dies(gpus.begin(), gpus.end());
  std::erase_if(dies, [](const Gpu& gpu) {
    return gpu.vendor != Vendor::amd || gpu.pci_device != mi250x_on_ex235a;
  });
  if (dies.size() != 8) return false;
  std::ranges::sort(dies, {}, &Gpu::id);
  links = mi250x_links(dies);
  return true;
}

}  // namespace rankfit
