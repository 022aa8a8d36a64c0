#include <fmt/format.h>

#include <map>
#include <rankfit/paths.hpp>
#include <set>

#include "api/documents/topo_document.hpp"

namespace rankfit {
namespace {

void remark_on_links(const Topology& topology, std::vector<std::string>& remarks) {
  std::set<PciAddress> seen;
  const auto check = [&](std::string_view kind, const std::string& name, const PciLocation& place) {
    const PciHop* hop = degraded_hop(place);
    if (hop == nullptr || !seen.insert(place.address()).second) return;
    remarks.push_back(fmt::format("Degraded link to {} {}: {} has {} lanes and trained at {}.",
                                  kind, name, to_string(hop->address), hop->link.max_width,
                                  hop->link.trained_width));
  };
  for (const Gpu& gpu : topology.facts().gpus) check("GPU", to_string(gpu.id.pci), gpu.location);
  for (const Nic& nic : topology.nics()) check("NIC", nic.name, nic.location);
}

void remark_on_vendors(const Topology& topology, std::vector<std::string>& remarks) {
  std::map<Vendor, std::string> others;
  for (const Gpu& gpu : topology.facts().gpus) {
    if (gpu.vendor == topology.gpus().front().vendor) continue;
    std::string& ids = others[gpu.vendor];
    ids += (ids.empty() ? "" : ", ") + to_string(gpu.id);
  }
  for (const auto& [vendor, ids] : others) {
    remarks.push_back(
        fmt::format("The machine also has {} GPUs, used only if --gpus names them: {}.",
                    to_string(vendor), ids));
  }
}

}  // namespace

std::vector<std::string> topo_remarks(const Topology& topology) {
  std::vector<std::string> remarks;
  remark_on_links(topology, remarks);
  remark_on_vendors(topology, remarks);
  remarks.insert(remarks.end(), topology.facts().notes.begin(), topology.facts().notes.end());
  if (!topology.knows_cores()) {
    remarks.emplace_back("The source lists no cores, so it serves a pick but not a plan.");
  }
  return remarks;
}

}  // namespace rankfit
