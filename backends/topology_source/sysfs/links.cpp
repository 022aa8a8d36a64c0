#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "backends/topology_source/gpu_links.hpp"
#include "backends/topology_source/sysfs/gpus.hpp"
#include "backends/topology_source/sysfs/sysfs.hpp"
#include "base/text.hpp"

namespace rankfit::sysfs {
namespace {

struct KfdLink {
  int to_node = 0;
  int mbps = 0;            ///< 0 where the kernel gives none
  int narrowest_mbps = 0;  ///< of a single link
};

/// The direct xGMI links of one KFD node. KFD also lists the peers that are several hops away.
std::vector<KfdLink> xgmi_links_of(const Tree& tree, int node) {
  constexpr int xgmi = 11;
  constexpr int one_hop = 15;
  constexpr int one_hop_between_partitions = 41;
  const std::string folder = fmt::format("sys/class/kfd/kfd/topology/nodes/{}/io_links", node);
  std::vector<KfdLink> links;
  for (const int index : tree.numbered(folder, "")) {
    const std::string text = tree.text(fmt::format("{}/{}/properties", folder, index)).value_or("");
    const auto value = [&](const char* key) { return parse_integer(field(text, key)).value_or(0); };
    const int weight = value("weight");
    if (value("type") == xgmi && (weight <= one_hop || weight == one_hop_between_partitions)) {
      links.push_back({value("node_to"), value("max_bandwidth"), value("min_bandwidth")});
    }
  }
  return links;
}

void link_partitions(const std::vector<KfdGpu>& gpus, const PciAddress& device, int mbps,
                     std::vector<GpuLink>& links) {
  for (const KfdGpu& from : gpus) {
    for (const KfdGpu& to : gpus) {
      if (from.id.pci != device || to.id.pci != device || from.id >= to.id) continue;
      links.push_back({from.id, to.id, mbps, LinkKind::on_device});
    }
  }
}

/// The partitions of a device share its links, so only the first one's files are read: 64
/// partitions would otherwise take 4,000.
void read_kfd_links(const Tree& tree, const std::vector<KfdGpu>& gpus, MachineFacts& facts) {
  std::vector<GpuLink> links;
  std::set<PciAddress> read;
  bool nominal = false;
  for (const KfdGpu& from : gpus) {
    if (!read.insert(from.id.pci).second) continue;
    int on_device_mbps = 0;
    for (const KfdLink& link : xgmi_links_of(tree, from.node)) {
      const auto to = std::ranges::find(gpus, link.to_node, &KfdGpu::node);
      if (to == gpus.end()) continue;
      if (to->id.pci == from.id.pci) {
        on_device_mbps = link.mbps;
        continue;
      }
      nominal = nominal || link.mbps <= 0;
      links.push_back({{from.id.pci},
                       {to->id.pci},
                       link.mbps > 0 ? link.mbps : xgmi_mbps_of_model(from.pci_device),
                       LinkKind::xgmi,
                       link.narrowest_mbps > 0 ? link.mbps / link.narrowest_mbps : 0});
    }
    link_partitions(gpus, from.id.pci, on_device_mbps, links);
  }
  if (nominal) {
    facts.notes.emplace_back(use_published_xgmi(facts.gpus, links)
                                 ? "KFD gives no rate for xGMI links, so the published links of "
                                   "four MI250X modules are used."
                                 : "KFD gives no rate for xGMI links, so their rates are nominal.");
  }
  facts.gpu_links.insert(facts.gpu_links.end(), links.begin(), links.end());
}

}  // namespace

void read_links(const Tree& tree, Scan& scan, MachineFacts& facts) {
  if (std::ranges::count(facts.gpus, Vendor::amd, &Gpu::vendor) > 1)
    read_kfd_links(tree, scan.kfd_gpus(tree), facts);
}

}  // namespace rankfit::sysfs
