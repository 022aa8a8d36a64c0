#include "cli/output/plan_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <unordered_map>

#include "base/text.hpp"
#include "cli/output/folding.hpp"
#include "cli/output/table.hpp"

namespace rankfit::cli {
namespace {

using RankIndexes = std::vector<std::size_t>;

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

/// A row for each of the rank's GPUs and NICs. The first cell, the rank, is left blank: nodes that
/// differ only there are alike.
void add_layout_rows(std::vector<Row>& rows, const Plan& plan, std::size_t index,
                     const PlanTableStyle& style) {
  const Placement& rank = plan.ranks[index];
  for (std::size_t line = 0; line == 0 || line < std::max(rank.gpus.size(), rank.nics.size());
       ++line) {
    const bool is_first = line == 0;
    const PlacedGpu* const gpu = line < rank.gpus.size() ? &rank.gpus[line] : nullptr;
    const PlacedNic* const nic = line < rank.nics.size() ? &rank.nics[line] : nullptr;
    rows.push_back(
        {"", is_first ? to_string(rank.cpus) : "", is_first ? number_ranges(rank.numa) : "",
         gpu != nullptr ? to_string(gpu->id) : "",
         gpu != nullptr ? std::to_string(gpu->ordinal) : "",
         std::string(gpu != nullptr ? to_string(gpu->distance) : ""),
         nic != nullptr ? nic->name : "", std::string(nic != nullptr ? to_string(nic->path) : ""),
         is_first && !style.extra_cells.empty() ? style.extra_cells[index] : ""});
  }
}

struct Block {
  std::vector<Row> rows;
  std::size_t ranks = 0;
  std::vector<std::string> hosts;
};

std::vector<Block> fold_nodes(const Plan& plan, const PlanTableStyle& style) {
  std::vector<Block> blocks;
  std::map<std::vector<Row>, std::size_t> block_of;
  for (const RankIndexes& node : ranks_by_host(plan)) {
    std::vector<Row> rows;
    std::vector<std::size_t> first_rows;
    for (const std::size_t index : node) {
      first_rows.push_back(rows.size());
      add_layout_rows(rows, plan, index, style);
    }
    const std::size_t block =
        style.unfold ? blocks.size() : block_of.try_emplace(rows, blocks.size()).first->second;
    if (block == blocks.size()) {
      for (std::size_t i = 0; i < node.size(); ++i)
        rows[first_rows[i]][0] = std::to_string(plan.ranks[node[i]].rank);
      rows.insert(rows.begin(), {"RANK", "CPUS", "NUMA", "GPU", "ORDINAL", "DISTANCE", "NIC",
                                 "PATH", style.extra_heading});
      blocks.push_back({std::move(rows), node.size(), {}});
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
    text += wrap(block_heading(block.hosts, block.ranks));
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
