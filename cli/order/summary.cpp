#include "cli/order/summary.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "cli/output/table.hpp"
#include "formats/order/order_output.hpp"

namespace rankfit::cli {
namespace {

double percent_change(order::Cost before, order::Cost after) {
  return 100 * static_cast<double>(after - before) / static_cast<double>(before);
}

std::string change_text(order::Cost before, order::Cost after) {
  if (before == after) return "none";
  return before == 0 ? "more" : fmt::format("{:+.1f}%", percent_change(before, after));
}

}  // namespace

std::string order_verdict(const order::Order& result) {
  if (result.after.cost == result.before.cost)
    return "There is nothing to gain: no order was found that costs less than the one given.";
  const double saving = -percent_change(result.before.cost, result.after.cost);
  if (saving < 1) return "There is almost nothing to gain: the new order costs under 1% less.";
  return fmt::format("The new order costs {:.0f}% less.", saving);
}

std::string render_order_summary(const order::SlotTree& tree, const order::Order& result) {
  const order::Load& before = result.before;
  const order::Load& after = result.after;
  const auto bytes_row = [](const char* name, std::int64_t was, std::int64_t is) {
    return Row{name, order::byte_amount(was), order::byte_amount(is), change_text(was, is)};
  };
  std::string text = fmt::format("{} on {}\n\n", counted(tree.size(), "rank"),
                                 counted(tree.nodes().count(), "node"));
  text +=
      render_table({{"", "before", "after", "change"},
                    {"cost", fmt::to_string(before.cost), fmt::to_string(after.cost),
                     change_text(before.cost, after.cost)},
                    bytes_row("between nodes", before.inter_node_bytes, after.inter_node_bytes),
                    bytes_row("busiest node", before.worst_node_bytes, after.worst_node_bytes)});
  std::string verdict = order_verdict(result);
  if (after.cost < before.cost)
    verdict += " To write it, add --format cray, slurm, hydra or rankfile.";
  return text + '\n' + wrap(verdict, "");
}

}  // namespace rankfit::cli
