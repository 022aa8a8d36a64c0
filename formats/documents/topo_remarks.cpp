#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <rankfit/paths.hpp>
#include <set>

#include "base/text.hpp"
#include "formats/documents/topo_document.hpp"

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
  if (std::ranges::any_of(topology.gpus(), &Gpu::mig)) {
    remarks.emplace_back(
        "MIG instances have no links, and a rank gets one only when no whole GPU is idle.");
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
  const int best = std::ranges::max(defaults, {}, &Nic::megabits)->megabits();
  std::map<std::string_view, std::vector<std::string_view>> by_reason;
  for (const Nic& nic : topology.nics()) {
    if (nic.fabric == defaults.front()->fabric && nic.usable() && !nic.management &&
        !nic.physical_function && std::ranges::count(defaults, &nic) == 0) {
      const bool is_slow = nic.megabits() > 0 && nic.megabits() <= best / 2;
      by_reason[is_slow ? "with at most half the best rate" : "on a far narrower PCIe link"]
          .push_back(nic.name);
    }
  }
  for (const auto& [reason, names] : by_reason) {
    remarks.push_back(fmt::format("NICs {} are used only if --nics names them: {}.", reason,
                                  fmt::join(names, ", ")));
  }
}

}  // namespace

std::vector<std::string> topo_remarks(const Topology& topology) {
  std::vector<std::string> remarks;
  remark_on_degraded_links(topology, remarks);
  remark_on_vendors(topology, remarks);
  remark_on_unlike_devices(topology, remarks);
  remark_on_slow_nics(topology, remarks);
  remarks.insert(remarks.end(), topology.facts().notes.begin(), topology.facts().notes.end());
  const std::vector<std::string>& assumptions = topology.facts().assumptions;
  remarks.insert(remarks.end(), assumptions.begin(), assumptions.end());
  if (!topology.knows_cores()) {
    remarks.emplace_back(
        "The source lists no cores, so rankfit can choose GPUs and NICs from it, but not CPUs.");
  }
  return remarks;
}

}  // namespace rankfit
