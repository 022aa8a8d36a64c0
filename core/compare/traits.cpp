#include "core/compare/traits.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"

namespace rankfit {
namespace {

/// The least value along the way to a device; 0 if no hop has one. An idle GPU's link is slow in
/// hwloc's files, so those do not count.
int least_on_the_way(const PciLocation& device, int PciLink::* measure) {
  int least = 0;
  for (const PciHop& hop : device.chain) {
    const int value = hop.link.captured ? 0 : hop.link.*measure;
    if (value > 0 && (least == 0 || value < least)) least = value;
  }
  return least;
}

class TraitReader {
 public:
  explicit TraitReader(const Topology& topology)
      : topology_(topology),
        condition_(topology.facts().condition),
        is_guessed_(!topology.facts().assumptions.empty()) {
    for (const Gpu& gpu : topology.gpus()) {
      if (gpus_.empty() || gpus_.back()->id.pci != gpu.id.pci) gpus_.push_back(&gpu);
    }
  }

  NodeTraits read() && {
    read_kind();
    read_cpus();
    read_gpus();
    read_gpu_links();
    read_driver();
    read_nics();
    return std::move(node_);
  }

 private:
  void add(Aspect aspect, std::int64_t value, std::string text = {}, std::string fabric = {}) {
    node_.traits[{aspect, std::move(fabric)}].push_back({static_cast<int>(value), std::move(text)});
  }
  void add_if_known(Aspect aspect, int value, std::string text = {}, std::string fabric = {}) {
    if (value > 0) add(aspect, value, std::move(text), std::move(fabric));
  }

  [[nodiscard]] DeviceCondition condition_of(const PciLocation& device) const {
    const auto found = condition_.devices.find(device.address());
    return found == condition_.devices.end() ? DeviceCondition() : found->second;
  }

  void read_kind() {
    std::set<std::string> ids;
    std::set<std::string> names;
    for (const Gpu* gpu : gpus_) {
      if (gpu->pci_device != 0) ids.insert(fmt::format("{:04x}", gpu->pci_device));
      if (!gpu->name.empty()) names.insert(gpu->name);
    }
    node_.kind = {
        condition_.cpu_model, std::string(gpus_.empty() ? "" : to_string(gpus_.front()->vendor)),
        fmt::to_string(fmt::join(ids, " and ")), fmt::to_string(fmt::join(names, " and ")),
        static_cast<int>(topology_.facts().cores.size())};
  }

  void read_cpus() {
    add_if_known(Aspect::memory, condition_.memory_mebibytes);
    if (!knows_numa_nodes()) return;
    add(Aspect::packages, std::ssize(topology_.packages()));
    add(Aspect::numa_nodes, std::ssize(topology_.domains()));
    if (!topology_.knows_cores()) return;
    const std::vector<CpuSet>& cores = topology_.facts().cores;
    add(Aspect::cores, std::ssize(cores));
    add(Aspect::threads_per_core, std::ranges::max(cores, {}, &CpuSet::size).size());
    add(Aspect::cpus, topology_.cpus().size());
  }

  /// How many of the devices each NUMA node has: "4+4".
  [[nodiscard]] std::string by_numa_node(const std::vector<const PciLocation*>& devices) const {
    std::string counts;
    for (const NumaDomain& domain : topology_.domains()) {
      add_item(counts, "+", std::to_string(std::ranges::count_if(devices, [&](const auto* device) {
                 return device->local_cpus.intersects(domain.cpus);
               })));
    }
    return counts;
  }

  [[nodiscard]] bool knows_numa_nodes() const { return !is_guessed_ && !topology_.cpus().empty(); }

  void read_gpus() {
    add(Aspect::gpus, std::ssize(gpus_));
    std::vector<const PciLocation*> locations;
    std::ptrdiff_t partitions = 0;
    for (const Gpu* gpu : gpus_) {
      const PciLocation& location = *locations.emplace_back(&gpu->location);
      const std::string name = to_string(gpu->id.pci);
      const DeviceCondition device = condition_of(location);
      if (device.has_driver) add(Aspect::gpu_drivers, int{*device.has_driver}, name);
      if (device.active_nvlinks) add(Aspect::gpu_fabric, int{!device.fabric_failed}, name);
      add_if_known(Aspect::gpu_lanes, least_on_the_way(location, &PciLink::trained_width), name);
      add_if_known(Aspect::gpu_bandwidth, least_on_the_way(location, &PciLink::mbps), name);
      if (knows_numa_nodes()) add(Aspect::gpu_locality, int{!location.local_cpus.empty()}, name);
      partitions =
          std::max(partitions, std::ranges::count(topology_.gpus(), gpu->id.pci,
                                                  [](const Gpu& one) { return one.id.pci; }));
    }
    if (gpus_.empty()) return;
    if (!kfd_hides_gpus()) add(Aspect::gpu_partitions, partitions);
    if (knows_numa_nodes()) add(Aspect::gpus_by_numa, 0, by_numa_node(locations));
  }

  /// KFD tells nothing of a GPU that the reader's device cgroup denies, nor of the links to it.
  [[nodiscard]] bool kfd_hides_gpus() const {
    return std::ranges::any_of(gpus_, [&](const Gpu* gpu) {
      return gpu->vendor == Vendor::amd && gpu->compute_units == 0 &&
             condition_of(gpu->location).has_driver == true;
    });
  }

  /// Nothing if the source gives a link without its width.
  [[nodiscard]] std::optional<int> links_of(const Gpu& gpu) const {
    int direct = 0;
    int switched = 0;
    for (const Gpu* peer : gpus_) {
      const auto link = topology_.link(gpu.id, peer->id);
      if (!link) continue;
      if (link->count == 0) return std::nullopt;
      if (link->kind == LinkKind::nvswitch) {
        switched = std::max(switched, link->count);
      } else {
        direct += link->count;
      }
    }
    return direct + switched;
  }

  void read_gpu_links() {
    for (const Gpu* gpu : gpus_) {
      const auto active = condition_of(gpu->location).active_nvlinks;
      if (active && !gpu->mig) add(Aspect::nvlinks, *active, to_string(gpu->id.pci));
    }
    // Other sources have only the links between GPUs, of which a hidden GPU would lack some.
    const auto counted = node_.traits.find({Aspect::nvlinks});
    const bool nvml_hides_gpus =
        counted != node_.traits.end() && counted->second.size() < gpus_.size();
    if (!topology_.has_links() || nvml_hides_gpus || kfd_hides_gpus()) return;
    for (const Gpu* gpu : gpus_) {
      if (const auto links = gpu->mig ? std::nullopt : links_of(*gpu))
        add(Aspect::gpu_links, *links, to_string(gpu->id.pci));
    }
  }

  void read_driver() {
    if (!condition_.driver_failure.empty() || node_.traits.contains({Aspect::gpu_fabric}))
      add(Aspect::driver_starts, int{condition_.driver_failure.empty()}, condition_.driver_failure);
    if (!condition_.driver_version.empty())
      add(Aspect::driver_version, 0, condition_.driver_version);
    if (const auto translates = condition_.iommu_translates)
      add(Aspect::iommu, 0, *translates ? "translating" : "passing through");
    if (const auto loaded = condition_.has_peermem) add(Aspect::peermem, int{*loaded});
  }

  void read_ports(const Nic& nic, const std::string& fabric, bool knows_states) {
    // A card whose driver has not started has no ports.
    if (nic.ports.empty() && knows_states) add(Aspect::ports, 0, nic.name, fabric);
    for (const NicPort& port : nic.ports) {
      const std::string name =
          nic.ports.size() > 1 ? fmt::format("{}:{}", nic.name, port.number) : nic.name;
      if (port.state != PortState::unknown)
        add(Aspect::ports, int{port.state == PortState::up}, name, fabric);
      if (port.state != PortState::down)
        add_if_known(Aspect::port_rate, port.megabits, name, fabric);
    }
  }

  void read_fabric(const std::string& fabric, const std::vector<const Nic*>& nics) {
    add(Aspect::nics, std::ssize(nics), {}, fabric);
    const bool knows_states = std::ranges::any_of(nics, [&](const Nic* nic) {
      return condition_of(nic->location).megatransfers > 0 ||
             (!nic->ports.empty() && nic->ports.front().state != PortState::unknown);
    });
    std::vector<const PciLocation*> locations;
    for (const Nic* nic : nics) {
      const PciLocation& location = *locations.emplace_back(&nic->location);
      read_ports(*nic, fabric, knows_states);
      add_if_known(Aspect::nic_lanes, least_on_the_way(location, &PciLink::trained_width),
                   nic->name, fabric);
      add_if_known(Aspect::nic_speed, condition_of(location).megatransfers, nic->name, fabric);
      if (knows_numa_nodes())
        add(Aspect::nic_locality, int{!location.local_cpus.empty()}, nic->name, fabric);
    }
    if (!nics.empty() && knows_numa_nodes())
      add(Aspect::nics_by_numa, 0, by_numa_node(locations), fabric);
  }

  void read_nics() {
    // A source without any NIC has most likely left them out.
    if (condition_.closed_nics > 0 || (topology_.nics().empty() && condition_.devices.empty()))
      return;
    if (is_guessed_) return add(Aspect::nics, std::ssize(topology_.nics()));
    std::map<Fabric, std::vector<const Nic*>> fabrics;
    for (const Nic& nic : topology_.nics()) {
      if (!nic.management && !nic.physical_function) fabrics[nic.fabric].push_back(&nic);
    }
    const bool has_only_ethernet = fabrics.size() == fabrics.count(Fabric::ethernet);
    for (const Fabric fabric : {Fabric::infiniband, Fabric::slingshot, Fabric::omni_path,
                                Fabric::efa, Fabric::roce, Fabric::ethernet}) {
      // Beside a fast fabric, plain Ethernet only manages the node.
      if (fabric != Fabric::ethernet || has_only_ethernet)
        read_fabric(std::string(to_string(fabric)), fabrics[fabric]);
    }
  }

  const Topology& topology_;
  const NodeCondition& condition_;
  bool is_guessed_;               // in part, as pasted text is
  std::vector<const Gpu*> gpus_;  // the first partition of each device
  NodeTraits node_;
};

}  // namespace

NodeTraits traits_of(const Topology& topology) { return TraitReader(topology).read(); }

bool may_be_alike(const NodeKind& one, const NodeKind& other) {
  const auto agree_on = [&](std::string NodeKind::* model) {
    return (one.*model).empty() || (other.*model).empty() || one.*model == other.*model;
  };
  const bool have_ids = !one.gpu_ids.empty() && !other.gpu_ids.empty();
  return agree_on(&NodeKind::cpu) && one.gpu_vendor == other.gpu_vendor &&
         agree_on(have_ids ? &NodeKind::gpu_ids : &NodeKind::gpu_names);
}

std::string to_string(const NodeKind& kind) {
  std::string gpus = kind.gpu_names;
  if (gpus.empty() && !kind.gpu_vendor.empty())
    gpus = trim(fmt::format("{} GPUs {}", kind.gpu_vendor, kind.gpu_ids));
  if (gpus.empty()) gpus = "no GPU";
  return kind.cpu.empty() ? gpus : fmt::format("{} and {}", kind.cpu, gpus);
}

}  // namespace rankfit
