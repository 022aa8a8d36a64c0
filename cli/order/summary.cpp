#include "cli/order/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "cli/output/folding.hpp"
#include "cli/output/table.hpp"
#include "core/order/byte_amount.hpp"

namespace rankfit::cli {
namespace {

double percent_change(order::Cost before, order::Cost after) {
  return 100 * static_cast<double>(after - before) / static_cast<double>(before);
}

std::string change_text(order::Cost before, order::Cost after) {
  if (before == after) return "none";
  return before == 0 ? "more" : fmt::format("{:+.1f}%", percent_change(before, after));
}

Row bytes_row(std::string name, std::int64_t before, std::int64_t after) {
  return {std::move(name), order::byte_amount(before), order::byte_amount(after),
          change_text(before, after)};
}

/// The levels at which the hosts are not all under one switch, and at least the innermost.
int levels_to_show(const order::HostTree& hosts, const std::vector<int>& all) {
  int levels = std::min(1, hosts.levels());
  while (levels < hosts.levels() && hosts.count_switches(levels, all) > 1) ++levels;
  return levels;
}

std::string axes_table(const order::NodeJob& job, const order::NodeOrder& result, int levels) {
  levels = std::min(levels, job.hosts.domain_kind() == order::DomainKind::nvlink ? 2 : 1);
  std::vector<Row> rows{{"axis", "size", "a rank sends", "groups"}};
  for (int level = 0; level < levels; ++level)
    rows[0].push_back("across " + job.hosts.level_noun(level, true));
  for (std::size_t index = 0; index < job.mesh.axes.size(); ++index) {
    const order::MeshAxis& axis = job.mesh.axes[index];
    if (axis.size == 1) continue;
    Row& row = rows.emplace_back(
        Row{axis.name + (axis.is_kept ? " (keep)" : ""), fmt::to_string(axis.size),
            order::byte_amount(axis.bytes) + (axis.has_default_bytes ? " (default)" : ""),
            fmt::to_string(job.mesh.ranks / axis.size)});
    for (int level = 0; level < levels; ++level)
      row.push_back(fmt::format("{} -> {}", result.before.spanning[index][level],
                                result.after.spanning[index][level]));
  }
  return rows.size() == 1 ? "" : render_table(std::move(rows)) + '\n';
}

std::string levels_table(const order::NodeJob& job, const order::NodeOrder& result, int levels) {
  std::vector<Row> rows{
      {"bytes", "before", "after", "change"},
      bytes_row("inside nodes", job.traffic.inside_bytes, job.traffic.inside_bytes)};
  std::int64_t before = result.before.load.inter_node_bytes;
  std::int64_t after = before;
  rows.push_back(bytes_row("between nodes", before, after));
  for (int level = 0; level < levels; ++level) {
    before -= result.before.bytes_meeting_at[level];
    after -= result.after.bytes_meeting_at[level];
    rows.push_back(bytes_row("between " + job.hosts.level_noun(level, true), before, after));
  }
  return render_table(std::move(rows));
}

}  // namespace

std::string cost_verdict(order::Cost before, order::Cost after, std::string_view noun) {
  if (after == before)
    return fmt::format(
        "There is nothing to gain: no {} was found that costs less than the order given.", noun);
  const double saving = -percent_change(before, after);
  if (saving > 0 && saving < 1)
    return fmt::format("There is almost nothing to gain: the new {} costs under 1% less.", noun);
  return fmt::format("The new {} costs {:.0f}% {}.", noun, std::abs(saving),
                     saving > 0 ? "less" : "more");
}

std::string order_verdict(const order::NodeJob& job, const order::NodeOrder& result) {
  const order::NodeLoad& before = result.before;
  const order::NodeLoad& after = result.after;
  if (before.split == 0) return cost_verdict(before.load.cost, after.load.cost);
  std::string verdict = fmt::format("Groups to keep together that span {}: {} before, {} after.",
                                    job.hosts.level_noun(0, true), before.split, after.split);
  if (after.load.cost == before.load.cost) return verdict;
  return verdict + ' ' + cost_verdict(before.load.cost, after.load.cost);
}

std::string render_order_summary(const order::SlotTree& tree, const order::Order& result) {
  const order::Load& before = result.before;
  const order::Load& after = result.after;
  std::string text = fmt::format("{} on {}\n\n", counted(tree.size(), "rank"),
                                 counted(tree.nodes().count(), "node"));
  text +=
      render_table({{"", "before", "after", "change"},
                    {"cost", fmt::to_string(before.cost), fmt::to_string(after.cost),
                     change_text(before.cost, after.cost)},
                    bytes_row("between nodes", before.inter_node_bytes, after.inter_node_bytes),
                    bytes_row("busiest node", before.worst_node_bytes, after.worst_node_bytes)});
  std::string verdict = cost_verdict(before.cost, after.cost);
  if (after.cost < before.cost)
    verdict += " To write it, add --format cray, slurm, hydra or rankfile.";
  return text + '\n' + wrap(verdict, "");
}

std::string render_order_summary(const order::NodeJob& job, const order::NodeOrder& result) {
  const order::HostTree& hosts = job.hosts;
  std::string text =
      fmt::format("{} on {}", counted(job.mesh.ranks, "rank"), counted(job.nodes(), "node"));
  if (hosts.levels() > 0) {
    const int domains = hosts.count_switches(0, result.host_of);
    text += fmt::format(" in {} {}", domains, hosts.level_noun(0, domains != 1));
  }
  std::vector<int> used = order::identity(job.nodes());
  const bool is_new = used != result.host_of;
  used.insert(used.end(), result.host_of.begin(), result.host_of.end());
  const int levels = levels_to_show(hosts, used);
  text += "\n\n" + axes_table(job, result, levels) + levels_table(job, result, levels) + '\n';
  if (const std::string spare = left_out_text(job, result); !spare.empty()) text += spare + '\n';
  return text + wrap(order_verdict(job, result) +
                         (is_new ? " To list the hosts, add --format nodes." : ""),
                     "");
}

std::string inside_hosts_advice(const order::Order& result) {
  return fmt::format(
      "a host file cannot order the ranks inside a host. The whole order costs {:.0f}% less: save "
      "it with --format json -o order.json too, and start the ranks with rankfit run --rank-order "
      "order.json",
      -percent_change(result.before.cost, result.after.cost));
}

std::string left_out_text(const order::NodeJob& job, const order::NodeOrder& result) {
  std::vector<std::string> spare = hosts_left_out(job, result);
  if (spare.empty()) return "";
  std::ranges::sort(spare, {}, [](std::string_view name) { return std::pair(name.size(), name); });
  const std::string list = printable(host_list(spare));
  return fmt::format("{} left out: {}{}", counted(spare.size(), "host"), list,
                     list.ends_with("...") ? " (--format json has all)" : "");
}

}  // namespace rankfit::cli
