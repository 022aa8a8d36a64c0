#include "cli/output/plan_table.hpp"

#include <fmt/format.h>

#include <map>
#include <unordered_map>

#include "base/text.hpp"
#include "cli/output/folding.hpp"
#include "cli/output/table.hpp"

namespace rankfit::cli {
namespace {

using RankIndexes = std::vector<std::size_t>;

template <class Item, class Describe>
std::string joined(const std::vector<Item>& items, Describe describe) {
  std::string text;
  for (const Item& item : items) text.append(text.empty() ? "" : " ").append(describe(item));
  return text;
}

std::vector<RankIndexes> ranks_by_host(const Plan& plan) {
  std::vector<RankIndexes> nodes;
  std::unordered_map<std::string_view, std::size_t> node_of;
  for (std::size_t index = 0; index < plan.ranks.size(); ++index) {
    const auto [entry, is_new] = node_of.try_emplace(plan.ranks[index].host, nodes.size());
    if (is_new) nodes.emplace_back();
    nodes[entry->second].push_back(index);
  }
  return nodes;
}

/// The first cell, the rank, is left blank: nodes that differ only there are alike.
Row layout_row(const Plan& plan, std::size_t index, const PlanTableStyle& style) {
  const Placement& rank = plan.ranks[index];
  return {"",
          to_string(rank.cpus),
          number_ranges(rank.numa),
          joined(rank.gpus, [](const PlacedGpu& gpu) { return to_string(gpu.id); }),
          joined(rank.gpus, [](const PlacedGpu& gpu) { return std::to_string(gpu.ordinal); }),
          joined(rank.gpus, [](const PlacedGpu& gpu) { return to_string(gpu.distance); }),
          joined(rank.nics, [](const PlacedNic& nic) { return nic.name; }),
          joined(rank.nics, [](const PlacedNic& nic) { return to_string(nic.path); }),
          style.extra_cells.empty() ? "" : style.extra_cells[index]};
}

struct Block {
  std::vector<Row> rows;
  std::vector<std::string> hosts;
};

std::vector<Block> fold_nodes(const Plan& plan, const PlanTableStyle& style) {
  std::vector<Block> blocks;
  std::map<std::vector<Row>, std::size_t> block_of;
  for (const RankIndexes& node : ranks_by_host(plan)) {
    std::vector<Row> rows;
    rows.reserve(node.size());
    for (const std::size_t index : node) rows.push_back(layout_row(plan, index, style));
    const std::size_t block =
        style.unfold ? blocks.size() : block_of.try_emplace(rows, blocks.size()).first->second;
    if (block == blocks.size()) {
      for (std::size_t i = 0; i < node.size(); ++i)
        rows[i][0] = std::to_string(plan.ranks[node[i]].rank);
      rows.insert(rows.begin(), {"RANK", "CPUS", "NUMA", "GPU", "ORDINAL", "DISTANCE", "NIC",
                                 "PATH", style.extra_heading});
      blocks.push_back({std::move(rows), {}});
    }
    blocks[block].hosts.push_back(plan.ranks[node.front()].host);
  }
  return blocks;
}

}  // namespace

std::string render_plan_table(const Plan& plan, const PlanTableStyle& style) {
  std::string text;
  for (Block& block : fold_nodes(plan, style)) {
    if (!text.empty()) text += '\n';
    text += wrap(block_heading(block.hosts, block.rows.size() - 1));
    text += render_table(std::move(block.rows));
  }
  return plan.findings.empty() ? text : text + '\n' + render_findings(plan.findings);
}

std::string render_findings(std::span<const Finding> findings, bool colour) {
  std::string text;
  for (const Finding& finding : findings) {
    const std::string_view severity = to_string(finding.severity);
    const std::string who = finding.ranks.empty() ? "" : ", " + rank_list(finding.ranks);
    std::string paragraph =
        wrap(fmt::format("{} {}{}: {}", severity, finding.code, who, finding.message));
    if (colour && finding.severity == Severity::warning) {
      paragraph.replace(0, severity.size(), fmt::format("\x1b[1;33m{}\x1b[0m", severity));
    }
    text += paragraph;
  }
  return text;
}

}  // namespace rankfit::cli
