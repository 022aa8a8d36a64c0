#include "cli/output/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <rankfit/paths.hpp>

#include "base/text.hpp"
#include "cli/topo/topo.hpp"
#include "formats/documents/topo_links.hpp"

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
  if (!facts.isolated_cpus.empty()) {
    text += wrap("Isolated CPUs: " + to_string(facts.isolated_cpus));
  }
  if (!facts.efficiency_cpus.empty()) {
    text += wrap("CPUs of efficiency cores: " + to_string(facts.efficiency_cpus));
  }
  if (!facts.nvlink_domain.empty()) text += wrap("NVLink domain: " + facts.nvlink_domain);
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
    if (node.has_memory && node.memory == MemoryKind::high_bandwidth) {
      note += note.empty() ? "HBM" : ", HBM";
    }
    if (note.empty() && node.memory == MemoryKind::special) note = "special-purpose memory";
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
    for (const std::string& alias : nic.aliases) add_item(aliases, ",", alias);
    std::string note = std::ranges::count(defaults, &nic) > 0 ? "" : "not used by default";
    if (nic.data_direct && note.empty())
      note = "Data Direct at " + to_string(nic.data_direct->address());
    if (nic.management) note = "manages NVSwitches";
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
  const Gpu* gpu = nullptr;  ///< null for a NIC
};

std::string_view cell_label(LinkKind kind) {
  if (kind == LinkKind::on_device) return "DEV";
  if (kind == LinkKind::xgmi) return "XGMI";
  return kind == LinkKind::xe_link ? "XE" : "NV#";
}

/// A link hides the PCIe path between its GPUs, as in nvidia-smi's matrix.
std::string matrix_cell(const Topology& topology, const Gpu& from, const MatrixColumn& column) {
  if (&from == column.gpu) return "X";
  const auto link = column.gpu != nullptr ? topology.link(from.id, column.gpu->id) : std::nullopt;
  if (!link) return std::string(to_string(path_between(from.location, *column.device).type));
  const bool nvlink = link->kind == LinkKind::nvlink || link->kind == LinkKind::nvswitch;
  if (!nvlink) return std::string(cell_label(link->kind));
  return link->count > 0 ? fmt::format("NV{}", link->count) : "NVL";
}

/// A line for each kind and rate of link, which is also the key to the matrix's cells.
std::string links_key(const Topology& topology) {
  std::string text;
  for (const LinkGroup& group : link_groups(topology)) {
    std::string pairs;
    if (!group.complete) {
      for (const auto& [from, to] : group.pairs) pairs += fmt::format(" {}-{}", from, to);
    } else if (group.kind == LinkKind::on_device) {
      pairs = " the partitions of one device";
    } else {
      pairs = " every two devices";
    }
    text += wrap(
        fmt::format("{}: {} one way between{}.", cell_label(group.kind), to_string(group), pairs));
  }
  return text;
}

/// In blocks of as many columns as fit the page.
std::string matrix_blocks(const Topology& topology, const std::vector<MatrixColumn>& columns) {
  const std::vector<Gpu>& gpus = topology.gpus();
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
        rows[i + 1].push_back(matrix_cell(topology, gpus[i], *column));
      }
    }
    text += render_table(std::move(rows)) + '\n';
  }
  return text;
}

std::string paths_matrix(const Topology& topology, const std::vector<const Nic*>& nics) {
  std::vector<MatrixColumn> columns;
  for (const Gpu& gpu : topology.gpus()) {
    columns.push_back({fmt::format("GPU{}", columns.size()), &gpu.location, &gpu});
  }
  if (columns.empty()) return {};
  for (const Nic* nic : nics) columns.push_back({nic->name, &nic->gpu_side()});
  return matrix_blocks(topology, columns) + links_key(topology) +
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
