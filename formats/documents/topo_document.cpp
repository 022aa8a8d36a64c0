#include "formats/documents/document.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <rankfit/paths.hpp>

#include "formats/documents/topo_document.hpp"

namespace rankfit {
namespace {

Document number_or_null(std::optional<int> value) { return value ? Document(*value) : Document(); }

Document cpu_lists(const std::vector<CpuSet>& sets) {
  Document lists = Document::array();
  for (const CpuSet& cpus : sets) lists.push_back(to_string(cpus));
  return lists;
}

Document location_entry(const PciLocation& location) {
  Document chain = Document::array();
  for (const auto& [address, link] : location.chain) {
    chain.push_back({{"pci", to_string(address)},
                     {"mbps", link.mbps},
                     {"max_width", link.max_width},
                     {"trained_width", link.trained_width},
                     {"captured", link.captured}});
  }
  Document stated = Document::array();
  for (const auto& [to, type] : location.stated_paths)
    stated.push_back({{"to", to_string(to)}, {"type", to_string(type)}});
  return {{"near_cpus", to_string(location.near_cpus)},
          {"host_bridge", location.host_bridge},
          {"c2c_mbps", location.c2c_mbps},
          {"chain", chain},
          {"stated_paths", stated}};
}

/// For a device that has nothing but a place.
Document place_entry(const PciLocation& location) {
  return {{"numa", number_or_null(location.numa)}, {"location", location_entry(location)}};
}

Document gpu_entry(const Topology& topology, const Gpu& gpu) {
  const auto best = best_nic_for_gpu(topology, gpu.id);
  return {{"id", to_string(gpu.id)},
          {"numa", number_or_null(gpu.location.numa)},
          {"vendor", to_string(gpu.vendor)},
          {"model", gpu.name},
          {"uuid", gpu.uuid},
          {"best_nic", best ? Document(to_string(best->nic->location.address())) : Document()},
          {"degraded", degraded_hop(gpu.location) != nullptr},
          {"mig", gpu.mig},
          {"pci_class", gpu.pci_class},
          {"pci_device", gpu.pci_device},
          {"compute_units", gpu.compute_units},
          {"location", location_entry(gpu.location)}};
}

Document nic_entry(const Nic& nic, bool by_default) {
  Document ports = Document::array();
  for (const NicPort& port : nic.ports) {
    const Document up =
        port.state == PortState::unknown ? Document() : Document(port.state == PortState::up);
    ports.push_back({{"number", port.number}, {"up", up}, {"megabits", port.megabits}});
  }
  return {{"name", nic.name},
          {"pci", to_string(nic.location.address())},
          {"numa", number_or_null(nic.location.numa)},
          {"usable", nic.usable()},
          {"default", by_default},
          {"fabric", to_string(nic.fabric)},
          {"aliases", nic.aliases},
          {"ports", ports},
          {"degraded", degraded_hop(nic.location) != nullptr},
          {"pci_device", nic.pci_device},
          {"physical_function",
           nic.physical_function ? Document(to_string(*nic.physical_function)) : Document()},
          {"location", location_entry(nic.location)},
          {"data_direct", nic.data_direct ? place_entry(*nic.data_direct) : Document()}};
}

bool is_left_out(const Topology& topology, const Gpu& gpu) {
  return !std::ranges::binary_search(topology.gpus(), gpu.id, {}, &Gpu::id);
}

/// Those between Topology::gpus(), or all the others.
void write_links(const Topology& topology, bool others, DocumentWriter& out) {
  out.list(others ? "other_links" : "links");
  const std::vector<Gpu>& gpus = others ? topology.facts().gpus : topology.gpus();
  if (others && gpus.size() == topology.gpus().size()) return;
  for (auto from = gpus.begin(); from != gpus.end(); ++from) {
    for (auto to = from + 1; to != gpus.end(); ++to) {
      if (others && !is_left_out(topology, *from) && !is_left_out(topology, *to)) continue;
      const auto link = topology.link(from->id, to->id);
      if (!link) continue;
      out.item({{"from", to_string(from->id)},
                {"to", to_string(to->id)},
                {"kind", to_string(link->kind)},
                {"mbps", link->mbps},
                {"count", link->count > 0 ? Document(link->count) : Document()}});
    }
  }
}

void write_paths(const Topology& topology, DocumentWriter& out) {
  out.list("paths");
  const std::vector<Gpu>& gpus = topology.gpus();
  for (auto from = gpus.begin(); from != gpus.end(); ++from) {
    const auto write = [&](const std::string& to, const PciLocation& place) {
      const Path path = path_between(from->location, place);
      out.item({{"from", to_string(from->id)},
                {"to", to},
                {"type", to_string(path.type)},
                {"mbps", path.mbps},
                {"captured", path.captured}});
    };
    for (auto to = from + 1; to != gpus.end(); ++to) write(to_string(to->id), to->location);
    for (const Nic& nic : topology.nics()) write(to_string(nic.location.address()), nic.gpu_side());
  }
}

/// What is not known is left out.
Document condition_entry(const NodeCondition& condition) {
  const auto add = [](Document& entry, const char* key, const auto& value) {
    if constexpr (requires { value.has_value(); }) {
      if (value) entry[key] = *value;
    } else if (value != std::decay_t<decltype(value)>()) {
      entry[key] = value;
    }
  };
  Document entry = Document::object();
  add(entry, "cpu_model", condition.cpu_model);
  add(entry, "memory_mebibytes", condition.memory_mebibytes);
  add(entry, "driver_version", condition.driver_version);
  add(entry, "driver_failure", condition.driver_failure);
  add(entry, "iommu_translates", condition.iommu_translates);
  add(entry, "has_peermem", condition.has_peermem);
  add(entry, "closed_nics", condition.closed_nics);
  for (const auto& [address, device] : condition.devices) {
    Document item{{"pci", to_string(address)}};
    add(item, "has_driver", device.has_driver);
    add(item, "active_nvlinks", device.active_nvlinks);
    add(item, "fabric_failed", device.fabric_failed);
    add(item, "megatransfers", device.megatransfers);
    entry["devices"].push_back(std::move(item));
  }
  return entry;
}

/// The rest of the machine, with which the document can be read back.
void write_details(const Topology& topology, DocumentWriter& out) {
  const MachineFacts& facts = topology.facts();
  out.field("core_cpus", cpu_lists(facts.cores));
  out.field("package_cpus", cpu_lists(facts.packages));
  out.field("l1_cpus", cpu_lists(facts.l1_caches));
  out.field("l2_cpus", cpu_lists(facts.l2_caches));
  out.field("l3_cpus", cpu_lists(facts.l3_caches));
  out.field("efficiency_cpus", to_string(facts.efficiency_cpus));
  out.list("other_gpus");
  for (const Gpu& gpu : facts.gpus) {
    if (is_left_out(topology, gpu)) out.item(gpu_entry(topology, gpu));
  }
  write_links(topology, true, out);
  out.list("other_accelerators");
  for (const auto& [address, description] : facts.other_accelerators)
    out.item({{"pci", to_string(address)}, {"description", description}});
  out.list("unidentified_devices");
  for (const PciLocation& device : facts.unidentified_devices) out.item(place_entry(device));
  out.list("assumptions");
  for (const std::string& assumption : facts.assumptions) out.item(assumption);
  out.field("condition", condition_entry(facts.condition));
}

}  // namespace

std::string_view memory_word(MemoryKind kind) {
  if (kind == MemoryKind::ordinary) return "ordinary";
  return kind == MemoryKind::high_bandwidth ? "hbm" : "special";
}

std::string topo_document(const Topology& topology, std::string_view format) {
  DocumentWriter out(format);
  out.field("name", topology.facts().name);
  out.field("packages", topology.packages().size());
  out.field("cores", topology.facts().cores.size());
  out.field("cpus", topology.cpus().to_vector());
  out.field("allowed", topology.allowed_cpus().to_vector());
  out.field("isolated", topology.facts().isolated_cpus.to_vector());
  if (const auto quota = topology.facts().cpu_quota) out.field("cpu_quota", *quota);
  if (const std::string& domain = topology.facts().nvlink_domain; !domain.empty())
    out.field("nvlink_domain", domain);
  out.list("numa");
  for (const NumaNode& node : topology.facts().numa_nodes) {
    out.item({{"id", node.id},
              {"cpus", node.cpus.to_vector()},
              {"memory", node.has_memory},
              {"kind", memory_word(node.memory)},
              {"nearest", number_or_null(node.nearest)}});
  }
  out.list("gpus");
  for (const Gpu& gpu : topology.gpus()) out.item(gpu_entry(topology, gpu));
  out.list("nics");
  const std::vector<const Nic*> defaults = default_nics(topology);
  for (const Nic& nic : topology.nics()) {
    out.item(nic_entry(nic, std::ranges::count(defaults, &nic) > 0));
  }
  write_paths(topology, out);
  write_links(topology, false, out);
  out.list("notes");
  for (const std::string& remark : topo_remarks(topology)) out.item(remark);
  write_details(topology, out);
  return std::move(out).finish();
}

}  // namespace rankfit
