#include "backends/topology_source/nccl/nccl.hpp"

#include <algorithm>
#include <set>

#include "backends/topology_source/gpu_links.hpp"
#include "backends/topology_source/hardware.hpp"
#include "backends/topology_source/nccl/parts.hpp"
#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"

namespace rankfit {
namespace {

PciIds ids_of(pugi::xml_node pci) {
  const auto id = [&](const char* name) { return parse_pci_id(pci.attribute(name).value()); };
  return {id("class") >> 8, id("vendor"), id("device")};
}

PciHop hop_of(pugi::xml_node pci) {
  const int lanes = nccl_integer(pci, "link_width").value_or(0);
  return {PciAddress::parse(pci.attribute("busid").value()),
          {named_link_mbps(pci.attribute("link_speed").value(), lanes)}};
}

/// The file leaves out the port that each element is plugged into, but paths count that step. So
/// the port gets an address in a domain that no machine has.
PciHop port_above(PciHop hop) {
  hop.address.domain ^= 0x8000'0000;
  hop.address.function = 0;
  return hop;
}

std::optional<Vendor> vendor_of_gpu(pugi::xml_node pci, const PciIds& ids) {
  if (const auto vendor = gpu_vendor(ids.vendor, ids.pci_class)) return vendor;
  if (const pugi::xml_node gpu = pci.child("gpu")) {
    return ids.vendor == 0x1002 || gpu.attribute("gcn") ? Vendor::amd : Vendor::nvidia;
  }
  if (ids.vendor != 0) return std::nullopt;
  // Hint files give a class alone.
  const auto nvidia = gpu_vendor(0x10de, ids.pci_class);
  return nvidia ? nvidia : gpu_vendor(0x1002, ids.pci_class);
}

/// NCCL names a verbs device or, for its socket transport, a network interface.
bool is_verbs(pugi::xml_node net) {
  const std::string_view name = net.attribute("name").value();
  return name.find('_') != name.npos || name.starts_with("rdma") || name.starts_with("roce") ||
         net.attribute("gdr").as_bool();
}

class NcclReader {
 public:
  MachineFacts read(pugi::xml_node system) && {
    if (!system.child("cpu")) refuse("the <system> holds no <cpu>");
    for (const pugi::xml_node cpu : system.children("cpu")) read_cpu(cpu);
    read_children(system, {});
    join_data_direct();
    add_notes();
    correct_xgmi_widths();
    return std::move(facts_);
  }

 private:
  void read_cpu(pugi::xml_node cpu) {
    hosts_.insert(cpu.attribute("host_hash").value());
    hosts_.erase("");
    if (hosts_.size() > 1)
      refuse("it describes several hosts; put each machine in a file of its own");
    const auto id = nccl_integer(cpu, "numaid");
    if (!id) refuse("a <cpu> has no numaid");
    PciLocation place;
    const std::string_view mask = trim(cpu.attribute("affinity").value());
    const CpuSet cpus = mask.empty() ? CpuSet() : CpuSet::parse_mask(mask);
    facts_.cpus |= cpus;
    if (*id >= 0) {
      place.numa = id;
      facts_.packages.push_back(cpus);
      if (node_ids_.insert(*id).second) facts_.numa_nodes.push_back({*id, cpus});
    }
    read_children(cpu, place);
  }

  void read_children(pugi::xml_node parent, const PciLocation& above) {
    for (const pugi::xml_node pci : parent.children("pci")) read_pci(pci, above);
    if (!above.chain.empty()) return;
    for (const pugi::xml_node nic : parent.children("nic")) {
      for (const pugi::xml_node net : nic.children("net")) {
        facts_.notes.push_back(fmt::format("The NIC {} has no PCI address, and is left out.",
                                           in_quotes(net.attribute("name").value())));
      }
    }
  }

  void read_pci(pugi::xml_node pci, PciLocation place) {
    const PciHop hop = hop_of(pci);
    place.chain.insert(place.chain.begin(), {hop, port_above(hop)});
    read_children(pci, place);
    const PciIds ids = ids_of(pci);
    if (const auto vendor = vendor_of_gpu(pci, ids)) {
      add_gpus(pci, *vendor, ids, place);
    } else if (pci.child("nic") || nic_fabric(ids, false)) {
      add_nic(pci, ids, place);
    } else if (ids.pci_class == 0 && !pci.child("pci")) {
      count_device();
      facts_.unidentified_devices.push_back(std::move(place));
    } else if (auto accelerator = other_accelerator(hop.address, ids)) {
      facts_.other_accelerators.push_back(*std::move(accelerator));
    }
  }

  void count_device() const {
    if (facts_.gpus.size() + facts_.nics.size() + facts_.unidentified_devices.size() >=
        limits::devices) {
      refuse("it is past the limit of {} devices a node", limits::devices);
    }
  }

  /// RCCL lists the partitions of one device side by side.
  void add_gpus(pugi::xml_node pci, Vendor vendor, const PciIds& ids, const PciLocation& place) {
    const auto listed = std::ranges::distance(pci.children("gpu"));
    for (int index = 0; index == 0 || index < listed; ++index) {
      count_device();
      const GpuId id{place.address(), listed > 1 ? std::optional(index) : std::nullopt};
      facts_.gpus.push_back({id, vendor, pci.child("gpu").attribute("gcn").value(), "", place});
      facts_.gpus.back().pci_class = ids.pci_class;
      facts_.gpus.back().pci_device = ids.device;
      if (const pugi::xml_node c2c = pci.child("gpu").child("c2c")) {
        const std::int64_t each = nccl_integer(c2c, "bw").value_or(0);
        facts_.gpus.back().location.c2c_mbps = static_cast<int>(
            std::clamp<std::int64_t>(each * nccl_integer(c2c, "count").value_or(1), 0, INT32_MAX));
      }
    }
    for (const pugi::xml_node gpu : pci.children("gpu")) {
      read_nccl_links(gpu, facts_.gpus.back(), facts_);
    }
  }

  /// NCCL folds the functions of one card onto its first: they are its ports here.
  void add_nic(pugi::xml_node pci, const PciIds& ids, const PciLocation& place) {
    count_device();
    Nic nic{.location = place, .pci_device = ids.device};
    bool verbs = false;
    for (const pugi::xml_node holder : pci.children("nic")) {
      for (const pugi::xml_node net : holder.children("net")) {
        const std::string name = net.attribute("name").value();
        if (nic.name.empty()) nic.name = name;
        if (name != nic.name) nic.aliases.push_back(name);
        nic.ports.push_back({std::max(1, nccl_integer(net, "port").value_or(1)), PortState::unknown,
                             std::max(0, nccl_integer(net, "speed").value_or(0))});
        verbs = verbs || is_verbs(net);
      }
    }
    nic.fabric = nic_fabric(ids, verbs).value_or(Fabric::ethernet);
    if (nic.name.starts_with("cxi")) nic.fabric = Fabric::slingshot;
    facts_.nics.push_back(std::move(nic));
  }

  /// NCCL lists the Data Direct function of mlx5_0 as a NIC mlx5_0_dma, which no transport knows.
  void join_data_direct() {
    constexpr std::string_view suffix = "_dma";
    for (std::size_t index = facts_.nics.size(); index-- > 0;) {
      Nic& function = facts_.nics[index];
      if (!function.name.ends_with(suffix)) continue;
      const std::string name = function.name.substr(0, function.name.size() - suffix.size());
      const auto nic = std::ranges::find(facts_.nics, name, &Nic::name);
      if (nic == facts_.nics.end()) {
        function.name = name;
      } else {
        nic->data_direct = function.location;
        facts_.nics.erase(facts_.nics.begin() + static_cast<std::ptrdiff_t>(index));
      }
    }
  }

  void add_notes() {
    facts_.notes.emplace_back(facts_.cpus.empty()
                                  ? "The file names no CPUs."
                                  : "An NCCL file names no sockets, so each NUMA node counts as "
                                    "one. It may leave out the nodes that have no device.");
    if (const std::size_t count = facts_.unidentified_devices.size(); count > 0) {
      facts_.notes.push_back(fmt::format(
          "The file gives no class for {}. One counts as a GPU only where a rank sees it as one.",
          counted(count, "PCI device")));
    }
  }

  /// RCCL counts every link of an MI250X as one, whatever its width.
  void correct_xgmi_widths() {
    std::vector<GpuLink>& links = facts_.gpu_links;
    const auto is_single = [](const GpuLink& link) {
      return link.kind == LinkKind::xgmi && link.count == 1;
    };
    if (!links.empty() && std::ranges::all_of(links, is_single) &&
        use_published_xgmi(facts_.gpus, links)) {
      facts_.notes.emplace_back(
          "The file gives no widths of xGMI links, so the published links of four MI250X modules "
          "are used.");
    }
  }

  MachineFacts facts_;
  std::set<int> node_ids_;
  std::set<std::string_view> hosts_;
};

}  // namespace

std::optional<int> nccl_integer(pugi::xml_node element, const char* name) {
  const std::string_view text = trim(element.attribute(name).value());
  const auto value = parse_integer(text);
  if (!value && !text.empty()) {
    refuse("the {} {} of a <{}> is not a number", name, in_quotes(text), element.name());
  }
  return value;
}

MachineFacts read_nccl_xml(pugi::xml_node system) { return NcclReader().read(system); }

}  // namespace rankfit
