#include "formats/documents/document.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <rankfit/paths.hpp>

#include "formats/documents/topo_document.hpp"

namespace rankfit {
namespace {

Document number_or_null(std::optional<int> value) { return value ? Document(*value) : Document(); }

Document gpu_entry(const Topology& topology, const Gpu& gpu) {
  const auto best = best_nic_for_gpu(topology, gpu.id);
  return {{"id", to_string(gpu.id)},
          {"numa", number_or_null(gpu.location.numa)},
          {"vendor", to_string(gpu.vendor)},
          {"model", gpu.name},
          {"uuid", gpu.uuid},
          {"best_nic", best ? Document(to_string(best->nic->location.address())) : Document()},
          {"degraded", degraded_hop(gpu.location) != nullptr}};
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
          {"degraded", degraded_hop(nic.location) != nullptr}};
}

std::string_view memory_word(MemoryKind kind) {
  if (kind == MemoryKind::ordinary) return "ordinary";
  return kind == MemoryKind::high_bandwidth ? "hbm" : "special";
}

void write_links(const Topology& topology, DocumentWriter& out) {
  out.list("links");
  const std::vector<Gpu>& gpus = topology.gpus();
  for (auto from = gpus.begin(); from != gpus.end(); ++from) {
    for (auto to = from + 1; to != gpus.end(); ++to) {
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
    for (const Nic& nic : topology.nics()) write(to_string(nic.location.address()), nic.location);
  }
}

}  // namespace

std::string topo_document(const Topology& topology, std::string_view format) {
  DocumentWriter out(format);
  out.field("name", topology.facts().name);
  out.field("packages", topology.packages().size());
  out.field("cores", topology.facts().cores.size());
  out.field("cpus", topology.cpus().to_vector());
  out.field("allowed", topology.allowed_cpus().to_vector());
  out.field("isolated", topology.facts().isolated_cpus.to_vector());
  out.list("numa");
  for (const NumaNode& node : topology.facts().numa_nodes) {
    out.item({{"id", node.id},
              {"cpus", node.cpus.to_vector()},
              {"memory", node.has_memory},
              {"kind", memory_word(node.memory)}});
  }
  out.list("gpus");
  for (const Gpu& gpu : topology.gpus()) out.item(gpu_entry(topology, gpu));
  out.list("nics");
  const std::vector<const Nic*> defaults = default_nics(topology);
  for (const Nic& nic : topology.nics()) {
    out.item(nic_entry(nic, std::ranges::count(defaults, &nic) > 0));
  }
  write_paths(topology, out);
  write_links(topology, out);
  out.list("notes");
  for (const std::string& remark : topo_remarks(topology)) out.item(remark);
  return std::move(out).finish();
}

}  // namespace rankfit
