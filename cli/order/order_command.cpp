#include <fmt/format.h>

#include <mutex>

#include "api/order.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/order/summary.hpp"
#include "cli/output/progress_line.hpp"
#include "cli/output/terminal.hpp"
#include "cli/parser/parser.hpp"
#include "core/order/request.hpp"
#include "formats/order/order_output.hpp"

namespace rankfit::cli {
namespace {

template <class Order>
auto with_progress(const Settings& given, Order order) {
  ProgressLine line;
  std::mutex mutex;
  double most = 0;
  return order(given, [&](double done) {
    const std::unique_lock lock(mutex, std::try_to_lock);
    if (!lock) return;
    most = std::max(most, done);
    line.update([&] { return fmt::format("ordering the ranks: {:.0f}%", 100 * most); });
  });
}

void tell(const std::vector<std::string>& notes) {
  for (const std::string& note : notes) complain("note: " + note);
}

int order_ranks(const Settings& given) {
  const auto [job, tree, result, notes] = with_progress(given, api::order_job);
  tell(notes);
  const std::string& format = given->format;
  if (format == "table") {
    print_to(given->output, render_order_summary(tree, result));
  } else if (format == "json" || format == "yaml") {
    print_to(given->output, order_document(tree, result, format));
  } else if (format == "svg") {
    print_to(given->output, order_svg(job.traffic, tree, result));
  } else {
    const order::LauncherFile file =
        order_for_launcher(job, tree, result, format, given->placement.cores_per_rank.value_or(1));
    print_to(given->output, file.text);
    const bool is_whole = file.cost <= result.after.cost;
    complain(cost_verdict(result.before.cost, file.cost, is_whole ? "order" : "host file"));
    if (!is_whole) complain("note: " + inside_hosts_advice(result));
    tell(file.notes);
  }
  return 0;
}

int order_nodes(const Settings& given) {
  const api::OrderedNodes ordered = with_progress(given, api::order_nodes);
  const auto& [job, result, notes] = ordered;
  const std::string& format = given->format;
  // Every node of a job asks for its rank, and the notes would be the same on each.
  if (format != "node-rank") tell(notes);
  if (format == "table") {
    print_to(given->output, render_order_summary(job, result));
  } else if (format == "json" || format == "yaml") {
    print_to(given->output, order_document(job, result, notes, format));
  } else if (format == "svg") {
    print_to(given->output, order_svg(job, result));
  } else if (format == "node-rank") {
    print_to(given->output, fmt::format("{}\n", api::own_node_rank(ordered)));
  } else {
    const order::LauncherFile file =
        order_for_launcher(job, result, format, given->placement.cores_per_rank.value_or(1));
    print_to(given->output, file.text);
    complain(order_verdict(job, result));
    if (const std::string spare = left_out_text(job, result); !spare.empty()) complain(spare);
    tell(file.notes);
  }
  if (!given->check || result.after.split == 0) return 0;
  complain(fmt::format("--check: {} to keep together cannot stay inside one {}",
                       counted(result.after.split, "group"), job.hosts.level_noun(0, false)));
  return work_failed;
}

int run_order(const Settings& given, const std::vector<std::string>& /*words*/) {
  return order::orders_whole_nodes(*given) ? order_nodes(given) : order_ranks(given);
}

}  // namespace

Command order_command() {
  return {.name = "order",
          .summary = "Number the ranks so that heavy traffic stays close",
          .use = Use::order,
          .run = run_order,
          .footer =
              "Examples:\n"
              "  rankfit order --grid 16x16x8 --periodic --ranks-per-node 64\n"
              "  rankfit order --traffic traffic.mtx --format slurm -o hosts\n"
              "  rankfit order --mesh pp=4,dp=16,tp=8 --ranks-per-node 8 --topology-conf "
              "topology.yaml"};
}

}  // namespace rankfit::cli
