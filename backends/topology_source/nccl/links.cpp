#include "backends/topology_source/gpu_links.hpp"
#include "backends/topology_source/hardware.hpp"
#include "backends/topology_source/nccl/parts.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"

namespace rankfit {
namespace {

int mbps_of_one_link(pugi::xml_node gpu, LinkKind kind, unsigned pci_device) {
  if (kind == LinkKind::nvlink) {
    const auto capability = nccl_integer(gpu, "sm");
    return capability ? nvlink_mbps_of_capability(*capability) : nvlink_mbps_of_model(pci_device);
  }
  const std::string_view architecture = gpu.attribute("gcn").value();
  const bool mi300 = architecture.starts_with("gfx94") || architecture.starts_with("gfx95");
  return xgmi_mbps_of_model(mi300 ? first_mi300_device : pci_device);
}

}  // namespace

void read_nccl_links(pugi::xml_node gpu, const Gpu& from, MachineFacts& facts) {
  constexpr unsigned switch_class = 0x068000;
  constexpr int most_links = 1024;
  const GpuId id{from.id.pci};
  SwitchLink switched{id};
  for (const pugi::xml_node link : gpu.children()) {
    const std::string_view tag = link.name();
    if (tag != "nvlink" && tag != "xgmi") continue;
    const LinkKind kind = tag == "xgmi" ? LinkKind::xgmi : LinkKind::nvlink;
    const int each = mbps_of_one_link(gpu, kind, from.pci_device);
    const int count = nccl_integer(link, "count").value_or(1);
    if (count < 0 || count > most_links - switched.count) {
      refuse("the count {} of an <{}> is not that of a GPU's links", count, tag);
    }
    // A switch that is hidden from the machine has no valid address. Topology drops the links whose
    // target is no GPU, such as a POWER processor.
    if (parse_pci_id(link.attribute("tclass").value()) == switch_class) {
      switched.count += count;
      switched.mbps += count * each;
    } else if (const auto to = PciAddress::try_parse(link.attribute("target").value())) {
      facts.gpu_links.push_back({id, {*to}, count * each, kind, count});
    }
  }
  if (switched.count > 0) facts.switch_links.push_back(switched);
}

}  // namespace rankfit
