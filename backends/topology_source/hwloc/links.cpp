#include <algorithm>
#include <climits>
#include <set>

#include "backends/topology_source/gpu_links.hpp"
#include "backends/topology_source/hwloc/objects.hpp"

namespace rankfit::hwloc {
namespace {

/// What one row of a matrix stands for: a GPU, an NVSwitch, or neither (a POWER package).
struct LinkEnd {
  const Gpu* gpu = nullptr;
  GpuId id;  ///< without a partition where the row is a whole card's
  bool is_switch = false;
};

LinkEnd link_end(const Loaded& machine, hwloc_obj_t object, const std::vector<Gpu>& gpus) {
  hwloc_obj_t device = object;
  while (device != nullptr && device->type == HWLOC_OBJ_OS_DEVICE) device = device->parent;
  if (device == nullptr || device->type != HWLOC_OBJ_PCI_DEVICE) return {};
  const PciAddress address = address_of(machine, device);
  const auto gpu = std::ranges::find(gpus, address, [](const Gpu& each) { return each.id.pci; });
  if (gpu == gpus.end()) return {.is_switch = device->attr->pcidev.vendor_id == 0x10de};
  LinkEnd end{&*gpu, {address}};
  const std::vector<hwloc_obj_t> partitions = partitions_of(device);
  const auto partition = std::ranges::find(partitions, object);
  if (gpu->id.partition && partition != partitions.end()) {
    end.id.partition = static_cast<int>(partition - partitions.begin());
  }
  return end;
}

class LinkMatrix {
 public:
  LinkMatrix(const Loaded& machine, const hwloc_distances_s& matrix, const std::vector<Gpu>& gpus)
      : values_(matrix.values) {
    for (hwloc_obj_t object : std::span(matrix.objs, matrix.nbobjs)) {
      ends_.push_back(link_end(machine, object, gpus));
    }
    // A card's row is the sum of its tiles' rows, so it is ignored where the tiles have their own.
    std::set<PciAddress> split;
    for (const LinkEnd& end : ends_) {
      if (end.id.partition) split.insert(end.id.pci);
    }
    for (LinkEnd& end : ends_) {
      if (end.gpu != nullptr && !end.id.partition && split.contains(end.id.pci)) end = {};
    }
  }

  [[nodiscard]] std::vector<GpuLink> direct_links(LinkKind kind) const {
    std::vector<GpuLink> links;
    for (std::size_t row = 0; row < ends_.size(); ++row) {
      for (std::size_t column = row + 1; column < ends_.size(); ++column) {
        const LinkEnd& from = ends_[row];
        const int mbps = rate(row, column);
        if (from.gpu == nullptr || ends_[column].gpu == nullptr || mbps == 0) continue;
        links.push_back({from.id, ends_[column].id, mbps, kind,
                         kind == LinkKind::nvlink ? nvlinks_in(mbps, *from.gpu) : 0});
      }
    }
    return links;
  }

  /// All switches count as one, because the matrix leaves out the links between them.
  [[nodiscard]] std::vector<SwitchLink> switch_links() const {
    std::vector<SwitchLink> links;
    for (std::size_t row = 0; row < ends_.size(); ++row) {
      std::int64_t sum = 0;
      for (std::size_t column = 0; column < ends_.size(); ++column) {
        if (ends_[column].is_switch) sum += rate(row, column);
      }
      if (ends_[row].gpu == nullptr || sum == 0) continue;
      const int mbps = static_cast<int>(std::min<std::int64_t>(sum, INT_MAX));
      links.push_back({ends_[row].id, mbps, nvlinks_in(mbps, *ends_[row].gpu)});
    }
    return links;
  }

 private:
  static int nvlinks_in(int mbps, const Gpu& gpu) {
    const int each = nvlink_mbps_of_model(gpu.pci_device);
    return mbps % each == 0 ? mbps / each : 0;
  }

  /// A switch's row may be empty, so the faster direction is taken.
  [[nodiscard]] int rate(std::size_t one, std::size_t other) const {
    const hwloc_uint64_t faster =
        std::max(values_[one * ends_.size() + other], values_[other * ends_.size() + one]);
    return static_cast<int>(std::min<hwloc_uint64_t>(faster, INT_MAX));
  }

  const hwloc_uint64_t* values_;
  std::vector<LinkEnd> ends_;
};

/// Before version 2.14, hwloc writes 100000 for any two AMD GPUs of a hive, linked directly or not.
void correct_constant_xgmi(std::vector<GpuLink>& links, MachineFacts& facts) {
  const auto is_constant = [](const GpuLink& link) { return link.mbps == 100'000; };
  if (links.empty() || !std::ranges::all_of(links, is_constant)) return;
  facts.notes.emplace_back(
      use_published_xgmi(facts.gpus, links)
          ? "hwloc gives one constant for all xGMI links, so the published links of four MI250X "
            "modules are used."
          : "hwloc gives one constant for all xGMI links, so their rates are nominal.");
}

}  // namespace

void read_links(const Loaded& machine, MachineFacts& facts) {
  for (const auto& [name, kind] :
       {std::pair{"NVLinkBandwidth", LinkKind::nvlink}, std::pair{"XGMIBandwidth", LinkKind::xgmi},
        std::pair{"XeLinkBandwidth", LinkKind::xe_link}}) {
    unsigned count = 1;
    hwloc_distances_s* values = nullptr;
    machine.library.named_distances(machine.topology, name, &count, &values, 0);
    if (values == nullptr) continue;
    const LinkMatrix matrix(machine, *values, facts.gpus);
    std::vector<GpuLink> links = matrix.direct_links(kind);
    if (kind == LinkKind::xgmi) correct_constant_xgmi(links, facts);
    if (kind == LinkKind::nvlink) facts.switch_links = matrix.switch_links();
    facts.gpu_links.insert(facts.gpu_links.end(), links.begin(), links.end());
  }
}

}  // namespace rankfit::hwloc
