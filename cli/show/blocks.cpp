#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "cli/output/folding.hpp"
#include "cli/output/table.hpp"
#include "cli/show/render.hpp"

namespace rankfit::cli {
namespace {

enum ShowColumn : std::size_t {
  rank_column,
  thread_column,
  cpus_column,
  cores_column,
  numa_column,
  memory_column,
  gpu_column,
  distance_column,
  used_nic_column,
  nearest_nic_column,
  column_count,
};

Row show_headings() {
  return {"RANK",   "THREAD",     "CPUS",     "CORES",      "NUMA",
          "MEMORY", "GPU (NUMA)", "DISTANCE", "NIC IN USE", "NEAREST NIC"};
}

std::string numa_text(std::optional<int> numa) { return numa ? std::to_string(*numa) : "?"; }

/// The rank's row, continued for each further GPU and NIC; then a row for each thread.
void add_rank_rows(std::vector<Row>& table, int number, const ShownRank& rank) {
  const std::size_t first = table.size();
  const auto row = [&](std::size_t line) -> Row& {
    table.resize(std::max(table.size(), first + line + 1), Row(column_count));
    return table[first + line];
  };
  row(0)[rank_column] = std::to_string(number);
  row(0)[cpus_column] = to_string(rank.placement.cpus);
  row(0)[cores_column] = to_string(rank.cores);
  row(0)[numa_column] = number_ranges(rank.placement.numa);
  row(0)[memory_column] = trim(rank.memory_policy + ' ' + number_ranges(rank.policy_nodes));
  for (std::size_t line = 0; const PlacedGpu& gpu : rank.placement.gpus) {
    Row& cells = row(line++);
    cells[gpu_column] =
        fmt::format("{}: {} ({})", gpu.ordinal, to_string(gpu.id), numa_text(gpu.numa));
    cells[distance_column] = to_string(gpu.distance);
  }
  for (std::size_t line = 0; const PlacedNic& nic : rank.placement.nics) {
    row(line++)[rank.nics_in_use ? used_nic_column : nearest_nic_column] =
        fmt::format("{} {}", nic.name, to_string(nic.path));
  }
  if (rank.process) return;  // Its threads have a table of their own.
  for (int thread = 0; const CpuSet& cpus : rank.threads) {
    Row& cells = table.emplace_back(column_count);
    cells[thread_column] = std::to_string(thread++);
    cells[cpus_column] = to_string(cpus);
  }
}

/// Where ranks see GPUs that they do not drive: each list once, with the ranks that have it.
std::string visible_lists(const NodeLayout& layout, const ShownNode& node) {
  std::vector<std::pair<std::string, std::vector<int>>> lists;
  for (std::size_t local_rank = 0; local_rank < layout.ranks.size(); ++local_rank) {
    const std::vector<ShownGpu>& gpus = layout.ranks[local_rank].visible;
    if (gpus.size() == layout.ranks[local_rank].placement.gpus.size()) continue;
    std::string list;
    for (int ordinal = 0; const ShownGpu& gpu : gpus) {
      list += fmt::format(" {}={}({})", ordinal++, to_string(gpu.id), numa_text(gpu.numa));
    }
    auto same = std::ranges::find(lists, list, [](const auto& entry) { return entry.first; });
    if (same == lists.end()) same = lists.insert(same, {list, {}});
    same->second.push_back(node.ranks[local_rank]);
  }
  std::string text;
  for (const auto& [list, ranks] : lists) {
    text += wrap(fmt::format("Visible to {}, as ordinal=id(NUMA node):{}", rank_list(ranks), list));
  }
  return text;
}

std::string render_block(const NodeLayout& layout, const ShownNode& first,
                         const std::vector<std::string>& hosts) {
  std::string text = wrap(block_heading(hosts, first.ranks.size()));
  std::vector<Row> table{show_headings()};
  for (std::size_t local_rank = 0; local_rank < layout.ranks.size(); ++local_rank) {
    add_rank_rows(table, first.ranks[local_rank], layout.ranks[local_rank]);
  }
  text += render_table(std::move(table)) + visible_lists(layout, first) +
          render_processes(layout, first);
  for (const std::string& source : layout.sources) text += wrap(source);
  return text;
}

}  // namespace

std::vector<NodeBlock> render_blocks(const JobReport& job, bool unfold) {
  std::vector<int> variants = job.comparison.variants();
  variants.resize(job.nodes.size());
  const auto likeness = [&](const ShownNode& node) {
    return std::pair(node.layout, variants[&node - job.nodes.data()]);
  };
  std::map<std::pair<int, int>, std::vector<std::string>> hosts;
  for (const ShownNode& node : job.nodes) hosts[likeness(node)].push_back(node.host);
  std::vector<NodeBlock> blocks;
  for (const ShownNode& node : job.nodes) {
    const auto alike = unfold ? std::vector{node.host} : std::exchange(hosts[likeness(node)], {});
    if (alike.empty()) continue;
    blocks.push_back({node.layout, render_block(job.layout_of(node), node, alike)});
  }
  return blocks;
}

}  // namespace rankfit::cli
