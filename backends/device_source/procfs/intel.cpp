#include <fmt/format.h>

#include <algorithm>

#include "backends/device_source/procfs/machine_files.hpp"
#include "backends/device_source/procfs/visibility.hpp"
#include "backends/topology_source/sysfs/gpus.hpp"
#include "topology/gpu_strength.hpp"

namespace rankfit {
namespace {

/// Level Zero puts an integrated GPU after the discrete ones, unless it is told to keep PCI order.
std::vector<sysfs::PciDevice> in_level_zero_order(const MachineFiles& files) {
  std::vector<sysfs::PciDevice> cards = files.pci_gpus(Vendor::intel);
  if (lookup(files.environment(), "ZE_ENABLE_PCI_ID_DEVICE_ORDER") != "1") {
    std::ranges::stable_partition(
        cards, [](const sysfs::PciDevice& card) { return card.address != intel_integrated_gpu; });
  }
  return cards;
}

}  // namespace

FileAnswer intel_from_files(const MachineFiles& files) {
  FileAnswer answer;
  std::vector<GpuId> ids;
  std::vector<IntelTile> tiles;
  int card = 0;
  for (const sysfs::PciDevice& device : in_level_zero_order(files)) {
    const std::vector<int> minors = files.tree().numbered(device.folder + "drm", "renderD");
    if (minors.empty()) continue;
    const bool usable = files.may_use(fmt::format("dri/renderD{}", minors.front()));
    const int count = sysfs::intel_tiles(files.tree(), device);
    answer.listed += count;
    for (int tile = 0; tile < count; ++tile) {
      (usable ? ids : answer.visible.denied)
          .push_back({device.address, count > 1 ? std::optional(tile) : std::nullopt});
      if (usable) tiles.push_back({card, tile});
    }
    if (usable) ++card;
  }
  if (answer.listed == 0) {
    return {.visible = {.detail = "no Intel GPU has a driver"}, .settled = true};
  }

  const bool composite = lookup(files.environment(), "ZE_FLAT_DEVICE_HIERARCHY") == "COMPOSITE";
  const std::string_view mask = lookup(files.environment(), "ZE_AFFINITY_MASK").value_or("");
  for (const int index : level_zero_selection(mask, tiles, composite)) {
    std::string name = std::to_string(composite ? tiles[index].card : index);
    if (composite && ids[index].partition) name += fmt::format(".{}", tiles[index].tile);
    answer.visible.gpus.push_back({ids[index], Vendor::intel, "", "", std::move(name)});
  }
  settle(answer, files, "the PCI bus", {"ZE_AFFINITY_MASK"});
  return answer;
}

}  // namespace rankfit
