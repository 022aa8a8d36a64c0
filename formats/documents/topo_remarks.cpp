#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <rankfit/paths.hpp>
#include <set>

#include "formats/documents/topo_document.hpp"
#include "base/text.hpp"

namespace rankfit {
namespace {

void remark_on_degraded_links(const Topology& topology, std::vector<std::string>& remarks) {
  std::set<PciAddress> seen;
  const auto check = [&](std::string_view kind, const std::string& name, const PciLocation& place) {
    const PciHop* hop = degraded_hop(place);
    if (hop == nullptr || !seen.insert(place.address()).second) return;
    remarks.push_back(fmt::format("Degraded link to {} {}: {} has {} lanes and uses only {}.", kind,
                                  name, to_string(hop->address), hop->link.max_width,
                                  hop->link.trained_width));
  };
  for (const Gpu& gpu : topology.facts().gpus) check("GPU", to_string(gpu.id.pci), gpu.location);
  for (const Nic& nic : topology.nics()) check("NIC", nic.name, nic.location);
}

void remark_on_vendors(const Topology& topology, std::vector<std::string>& remarks) {
  std::map<Vendor, std::string> others;
  for (const Gpu& gpu : topology.facts().gpus) {
    if (gpu.minor || gpu.vendor == topology.gpus().front().vendor) continue;
    std::string& ids = others[gpu.vendor];
    add_item(ids, ", ", to_string(gpu.id));
  }
  for (const auto& [vendor, ids] : others) {
    remarks.push_back(
        fmt::format("The machine also has {} GPUs, used only if --gpus names them: {}.",
                    to_string(vendor), ids));
  }
}

void remark_on_unlike_devices(const Topology& topology, std::vector<std::string>& remarks) {
  for (const Gpu& gpu : topology.facts().gpus) {
    if (!gpu.minor) continue;
    remarks.push_back(fmt::format(
        "The machine also has the GPU {} ({}), a display adapter or integrated GPU beside far "
        "stronger ones. It is used only if --gpus names it.",
        to_string(gpu.id), gpu.name.empty() ? to_string(gpu.vendor) : gpu.name));
  }
  if (topology.has_unlike_gpus()) {
    remarks.emplace_back("The GPUs are of different models, and rankfit treats them as equal.");
  }
  std::map<std::string, std::vector<std::string>> addresses;
  for (const Accelerator& device : topology.facts().other_accelerators) {
    addresses[device.description].push_back(to_string(device.address));
  }
  for (const auto& [description, list] : addresses) {
    remarks.push_back(
        fmt::format("rankfit does not place the {} at {}.", description, fmt::join(list, ", ")));
  }
}

void remark_on_slow_nics(const Topology& topology, std::vector<std::string>& remarks) {
  const std::vector<const Nic*> defaults = default_nics(topology);
  if (defaults.empty()) return;
  std::vector<std::string_view> slow;
  for (const Nic& nic : topology.nics()) {
    if (nic.fabric == defaults.front()->fabric && nic.usable() && !nic.management &&
        !nic.physical_function && std::ranges::count(defaults, &nic) == 0) {
      slow.push_back(nic.name);
    }
  }
  if (slow.empty()) return;
  remarks.push_back(
      fmt::format("NICs with at most half the best rate are used only if --nics names them: {}.",
                  fmt::join(slow, ", ")));
}

}  // namespace

std::vector<std::string> topo_remarks(const Topology& topology) {
  std::vector<std::string> remarks;
  remark_on_degraded_links(topology, remarks);
  remark_on_vendors(topology, remarks);
  remark_on_unlike_devices(topology, remarks);
  remark_on_slow_nics(topology, remarks);
  remarks.insert(remarks.end(), topology.facts().notes.begin(), topology.facts().notes.end());
  if (!topology.knows_cores()) {
    remarks.emplace_back(
        "The source lists no cores, so rankfit can choose GPUs and NICs from it, but not CPUs.");
  }
  return remarks;
}

}  // namespace rankfit
