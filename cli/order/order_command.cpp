#include <fmt/format.h>

#include "api/order.hpp"
#include "cli/command.hpp"
#include "cli/order/summary.hpp"
#include "cli/output/progress_line.hpp"
#include "cli/output/terminal.hpp"
#include "formats/order/order_output.hpp"

namespace rankfit::cli {
namespace {

api::OrderedJob order_with_progress(const Settings& given) {
  ProgressLine line;
  return api::order_job(given, [&](double done) {
    line.update([&] { return fmt::format("ordering the ranks: {:.0f}%", 100 * done); });
  });
}

int run_order(const Settings& given, const std::vector<std::string>& /*words*/) {
  const auto [job, tree, result] = order_with_progress(given);
  for (const std::string& note : job.notes) complain("note: " + note);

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
    complain(order_verdict(result));
    for (const std::string& note : file.notes) complain("note: " + note);
  }
  return 0;
}

}  // namespace

Command order_command() {
  return {.name = "order",
          .summary = "Number the ranks so that heavy traffic stays close",
          .use = Use::order,
          .run = run_order,
          .footer = "Example: rankfit order --grid 16x16x8 --periodic --ranks-per-node 64"};
}

}  // namespace rankfit::cli
