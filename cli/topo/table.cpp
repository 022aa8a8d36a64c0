#include "cli/output/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <rankfit/paths.hpp>

#include "base/text.hpp"
#include "cli/topo/topo.hpp"

namespace rankfit::cli {
namespace {

std::string summary_line(const Topology& topology) {
  const MachineFacts& facts = topology.facts();
  const std::string cores =
      topology.knows_cores() ? counted(facts.cores.size(), "core") + ", " : "";
  std::string text = wrap(fmt::format(
      "{}: {}, {}, {}{}, {}, {}", facts.name, counted(facts.packages.size(), "package"),
      counted(facts.numa_nodes.size(), "NUMA node"), cores, counted(facts.cpus.size(), "CPU"),
      counted(topology.gpus().size(), "GPU"), counted(facts.nics.size(), "NIC")));
  if (topology.allowed_cpus() != facts.cpus) {
    text += wrap("Allowed CPUs: " + to_string(topology.allowed_cpus()));
  }
  if (!facts.efficiency_cpus.empty()) {
    text += wrap("CPUs of efficiency cores: " + to_string(facts.efficiency_cpus));
  }
  return text;
}

std::string nodes_table(const Topology& topology) {
  std::vector<Row> rows{{"NUMA", "Package", "CPUs", "Note"}};
  const auto package_of = [&](const CpuSet& cpus) {
    std::vector<int> packages;
    for (const int core : topology.cores_of(cpus))
      packages.push_back(topology.cores()[core].package);
    packages.erase(std::unique(packages.begin(), packages.end()), packages.end());
    return number_ranges(packages);
  };
  for (const NumaNode& node : topology.facts().numa_nodes) {
    std::string note = node.cpus.empty() ? "no CPUs" : "";
    if (!node.has_memory) note += note.empty() ? "no memory" : ", no memory";
    if (node.nearest) note += fmt::format(", nearest to {}", *node.nearest);
    rows.push_back({std::to_string(node.id), package_of(node.cpus), to_string(node.cpus), note});
  }
  for (const NumaDomain& domain : topology.domains()) {
    if (domain.node) continue;
    rows.push_back({"-", package_of(domain.cpus), to_string(domain.cpus), "in no NUMA node"});
  }
  return render_table(std::move(rows));
}

std::string nodes_near(const Topology& topology, const PciLocation& device) {
  if (device.numa) return std::to_string(*device.numa);
  const std::vector<int> nodes = topology.numa_of(device.local_cpus);
  return nodes.empty() ? "unknown" : number_ranges(nodes);
}

std::string bandwidth_of(const Path& path) {
  if (path.mbps == 0) return "";
  return fmt::format("{:g} GB/s{}", path.mbps / 1000.0, path.captured ? "*" : "");
}

std::string gpus_table(const Topology& topology) {
  std::vector<Row> rows{{"GPU", "Id", "Model", "NUMA", "Near CPUs", "Best NIC"}};
  for (const Gpu& gpu : topology.gpus()) {
    const auto best = best_nic_for_gpu(topology, gpu.id);
    rows.push_back({fmt::format("GPU{}", rows.size() - 1), to_string(gpu.id),
                    gpu.name.empty() ? std::string(to_string(gpu.vendor)) : gpu.name,
                    nodes_near(topology, gpu.location), to_string(gpu.location.near_cpus),
                    best ? fmt::format("{} {} {}", best->nic->name, to_string(best->path.type),
                                       bandwidth_of(best->path))
                         : ""});
  }
  const bool captured =
      std::ranges::any_of(rows, [](const Row& row) { return row.back().ends_with('*'); });
  return render_table(std::move(rows)) +
         (captured ? "* at the moment of capture; an idle GPU's link slows down\n" : "");
}

std::string nics_table(const Topology& topology, const std::vector<const Nic*>& defaults) {
  std::vector<Row> rows{{"NIC", "Address", "Fabric", "Rate", "NUMA", "Also", "Note"}};
  for (const Nic& nic : topology.nics()) {
    std::string aliases;
    for (const std::string& alias : nic.aliases) aliases += (aliases.empty() ? "" : ",") + alias;
    std::string note = std::ranges::count(defaults, &nic) > 0 ? "" : "not used by default";
    if (nic.physical_function) note = "virtual function of " + to_string(*nic.physical_function);
    rows.push_back({nic.name, to_string(nic.location.address()), std::string(to_string(nic.fabric)),
                    nic.megabits() > 0 ? fmt::format("{:g} Gb/s", nic.megabits() / 1000.0) : "",
                    nodes_near(topology, nic.location), aliases, nic.usable() ? note : "down"});
  }
  return render_table(std::move(rows));
}

struct MatrixColumn {
  std::string heading;
  const PciLocation* device;
};

/// In blocks of as many columns as fit the page.
std::string matrix_blocks(const std::vector<Gpu>& gpus, const std::vector<MatrixColumn>& columns) {
  const std::size_t margin = fmt::format("GPU{}", gpus.size()).size();
  std::string text;
  for (auto column = columns.begin(); column != columns.end();) {
    std::vector<Row> rows{{""}};
    for (std::size_t i = 0; i < gpus.size(); ++i) rows.push_back({fmt::format("GPU{}", i)});
    for (std::size_t width = margin; column != columns.end(); ++column) {
      width += 2 + std::max<std::size_t>(column->heading.size(), 3);
      if (width > page_width && rows[0].size() > 1) break;
      rows[0].push_back(column->heading);
      for (std::size_t i = 0; i < gpus.size(); ++i) {
        const PciLocation& from = gpus[i].location;
        rows[i + 1].emplace_back(
            &from == column->device ? "X" : to_string(path_between(from, *column->device).type));
      }
    }
    text += render_table(std::move(rows)) + '\n';
  }
  return text;
}

std::string paths_matrix(const Topology& topology, const std::vector<const Nic*>& nics) {
  std::vector<MatrixColumn> columns;
  for (const Gpu& gpu : topology.gpus()) {
    columns.push_back({fmt::format("GPU{}", columns.size()), &gpu.location});
  }
  if (columns.empty()) return {};
  for (const Nic* nic : nics) columns.push_back({nic->name, &nic->location});
  return matrix_blocks(topology.gpus(), columns) +
         "PIX one PCIe switch, PXB several, PHB the CPU, SYS across NUMA nodes, DIS unknown.\n"
         "GPUs are numbered in PCI order, which need not be their ordinals'.\n";
}

}  // namespace

std::string topo_table(const Topology& topology) {
  const std::vector<const Nic*> defaults = default_nics(topology);
  std::string remarks;
  for (const std::string& remark : topo_remarks(topology)) remarks += wrap(remark);
  std::string text = summary_line(topology);
  for (const std::string& part :
       {nodes_table(topology), gpus_table(topology), nics_table(topology, defaults),
        paths_matrix(topology, defaults), remarks}) {
    if (!part.empty()) text += '\n' + part;
  }
  return text;
}

}  // namespace rankfit::cli
