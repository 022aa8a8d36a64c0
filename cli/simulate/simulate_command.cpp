#include "api/input_files.hpp"
#include "api/simulate/simulate.hpp"
#include "base/fail.hpp"
#include "cli/command.hpp"
#include "cli/output/plan_table.hpp"
#include "cli/output/progress_line.hpp"
#include "cli/output/table.hpp"
#include "cli/output/terminal.hpp"
#include "formats/documents/plan_document.hpp"

namespace rankfit::cli {
namespace {

Plan simulate_with_progress(std::span<const ScenarioNode> nodes, const Settings& given) {
  ProgressLine line;
  return api::simulate(nodes, given, {.progress = [&](const testing::Progress& progress) {
                         line.update([&] {
                           return fmt::format("simulating {} ranks: {} calls made, {} ranks done",
                                              progress.ranks, progress.calls, progress.finished);
                         });
                       }});
}

/// The table, with the GPU that "local rank modulo GPUs" takes beside each rank's pick.
std::string compared_table(std::span<const ScenarioNode> nodes, const Plan& job, bool unfold) {
  PlanTableStyle style{.unfold = unfold, .extra_heading = "RANK MODULO GPUS"};
  int local_by_modulo = 0;
  for (const ScenarioNode& node : nodes) {
    for (std::size_t index = 0; index < node.hosts.size() * node.ranks.size(); ++index) {
      const std::size_t local = index % node.ranks.size();
      const RankState& rank = node.ranks[local].state;
      std::string& cell = style.extra_cells.emplace_back();
      if (rank.devices.gpus.empty()) continue;
      const Gpu& gpu = node.topology.gpu(rank.devices.gpus[local % rank.devices.gpus.size()].id);
      const Distance distance = node.topology.distance(rank.process.cpus, gpu.location);
      cell = fmt::format("{} {}", to_string(gpu.id), to_string(distance));
      if (distance == Distance::local) ++local_by_modulo;
    }
  }
  int local = 0;
  for (const Placement& rank : job.ranks) {
    if (!rank.gpus.empty() && rank.gpus.front().distance == Distance::local) ++local;
  }
  return render_plan_table(job, style) + '\n' +
         wrap(fmt::format(
             "{} of {} ranks are local to their GPU. With \"local rank modulo GPUs\", {} would be.",
             local, job.ranks.size(), local_by_modulo));
}

int run_simulate(const Settings& given, const std::vector<std::string>& /*words*/) {
  if (given->compare && given->format != "table")
    refuse("--compare adds a column to the table only");
  const std::vector<ScenarioNode> nodes = api::read_scenario(given->scenario);
  const Plan job = simulate_with_progress(nodes, given);
  if (given->format != "table") {
    print_to(given->output, render_plan_document(job, given->format));
  } else if (given->compare) {
    print_to(given->output, compared_table(nodes, job, given->all_nodes));
  } else {
    print_to(given->output, render_plan_table(job, {.unfold = given->all_nodes}));
  }
  return 0;
}

}  // namespace

Command simulate_command() {
  return {"simulate", "Show what place() would decide on a simulated cluster", Use::simulate,
          run_simulate};
}

}  // namespace rankfit::cli
