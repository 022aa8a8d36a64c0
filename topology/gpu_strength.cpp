#include "topology/gpu_strength.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <string_view>
#include <utility>

namespace rankfit {
namespace {

/// One GPU is far stronger than another when it has this many times its compute units or lanes.
constexpr int far_stronger = 4;

bool drives_displays(const Gpu& gpu) { return gpu.pci_class == 0x0300; }

bool is_integrated(const Gpu& gpu) {
  // The graphics of Ryzen processors, from Raven Ridge to Strix Point.
  constexpr std::array ryzen{0x13c0U, 0x1506U, 0x150eU, 0x15bfU, 0x15c8U, 0x15d8U, 0x15ddU, 0x15e7U,
                             0x1636U, 0x1638U, 0x164cU, 0x164eU, 0x1681U, 0x1900U, 0x1901U};
  if (gpu.vendor == Vendor::amd) return std::ranges::count(ryzen, gpu.pci_device) > 0;
  return gpu.vendor == Vendor::intel && gpu.id.pci == intel_integrated_gpu;
}

/// Whether it is a card with the smallest chip of its generation, which is sold to drive screens.
bool is_entry_level(const Gpu& gpu) {
  struct Chip {
    Vendor vendor;
    unsigned first_device;
    unsigned last_device;
  };
  constexpr std::array chips{
      Chip{Vendor::nvidia, 0x0a60, 0x0a7f},  // GT218: GeForce 210
      Chip{Vendor::nvidia, 0x0fc0, 0x0fff},  // GK107: Quadro K420, NVS 510
      Chip{Vendor::nvidia, 0x1040, 0x107f},  // GF119: GT 610, NVS 310
      Chip{Vendor::nvidia, 0x1280, 0x12bf},  // GK208: GT 710
      Chip{Vendor::nvidia, 0x1380, 0x13bf},  // GM107: Quadro K620
      Chip{Vendor::nvidia, 0x1c80, 0x1d7f},  // GP107 and GP108: Quadro P400 to P1000, GT 1030
      Chip{Vendor::nvidia, 0x1f80, 0x1fff},  // TU117: T400 to T1000, DGX Display
      Chip{Vendor::nvidia, 0x2580, 0x25ff},  // GA107: RTX A400, A1000
      Chip{Vendor::amd, 0x515e, 0x515e},     // ES1000, on old server boards
      Chip{Vendor::amd, 0x6980, 0x699f},     // Polaris 12: WX 2100 to 3200, RX 550
      Chip{Vendor::intel, 0x56a5, 0x56a6},   // Arc A380, A310
  };
  return drives_displays(gpu) && std::ranges::any_of(chips, [&](const Chip& chip) {
           return chip.vendor == gpu.vendor && chip.first_device <= gpu.pci_device &&
                  gpu.pci_device <= chip.last_device;
         });
}

bool is_small(const Gpu& gpu) { return is_integrated(gpu) || is_entry_level(gpu); }

/// What the card's own PCIe interface can do, or 0. AMD and Intel cards report the link to a switch
/// inside the card, and a captured speed may be an idle one, so neither says anything of strength.
int interface_mbps(const Gpu& gpu) {
  const PciLink& link = gpu.location.chain.front().link;
  return gpu.vendor == Vendor::nvidia && !link.captured ? link.mbps : 0;
}

bool same_model(const Gpu& one, const Gpu& other) {
  if (one.pci_device != 0 && other.pci_device != 0 && one.pci_device == other.pci_device) {
    return true;
  }
  if (!one.name.empty() && !other.name.empty()) return one.name == other.name;
  return one.pci_device == 0 || other.pci_device == 0;
}

}  // namespace

void mark_minor_gpus(std::span<Gpu> gpus) {
  std::map<PciAddress, std::int64_t> units;  // of each whole device
  for (const Gpu& gpu : gpus) units[gpu.id.pci] += gpu.compute_units;
  const auto units_of = [&](const Gpu& gpu) { return units.at(gpu.id.pci); };

  // The best GPU of each vendor is never minor by measure, so one that is not small always counts.
  std::map<Vendor, const Gpu*> best;
  const auto merit = [&](const Gpu& gpu) { return std::pair(units_of(gpu), interface_mbps(gpu)); };
  for (const Gpu& gpu : gpus) {
    if (is_small(gpu)) continue;
    const Gpu*& leader = best[gpu.vendor];
    if (leader == nullptr || merit(gpu) > merit(*leader)) leader = &gpu;
  }
  const auto measures_far_weaker = [&](const Gpu& gpu) {
    const Gpu& leader = *best.at(gpu.vendor);
    if (!drives_displays(gpu) || same_model(gpu, leader)) return false;
    if (units_of(gpu) > 0) return units_of(gpu) * far_stronger <= units_of(leader);
    return interface_mbps(gpu) > 0 && interface_mbps(gpu) <= interface_mbps(leader) / far_stronger;
  };
  const bool has_discrete = !std::ranges::all_of(gpus, is_integrated);
  for (Gpu& gpu : gpus) {
    if (is_integrated(gpu)) {
      gpu.minor = has_discrete;
    } else {
      gpu.minor = is_entry_level(gpu) ? !best.empty() : measures_far_weaker(gpu);
    }
  }
}

bool differ_in_model(std::span<const Gpu> gpus) {
  const auto known = std::ranges::find_if(
      gpus, [](const Gpu& gpu) { return gpu.pci_device != 0 || !gpu.name.empty(); });
  return known != gpus.end() &&
         !std::ranges::all_of(gpus, [&](const Gpu& gpu) { return same_model(*known, gpu); });
}

}  // namespace rankfit
