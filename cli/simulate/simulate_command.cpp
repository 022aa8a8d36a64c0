#include <climits>

#include "formats/documents/plan_document.hpp"
#include "api/scenario/simulation.hpp"
#include "base/fail.hpp"
#include "cli/commands.hpp"
#include "cli/output/plan_table.hpp"
#include "cli/output/progress_line.hpp"
#include "cli/output/table.hpp"
#include "cli/output/terminal.hpp"

namespace rankfit::cli {
namespace {

struct SimulateArguments {
  std::string scenario;
  std::optional<int> seed;
  PlaceOptions place;
  bool divide = false;
  bool all_cpus = false;
  bool compare = false;
  bool all = false;
  std::string format = "table";
  std::string output;
};

Plan simulate_with_progress(std::span<const ScenarioNode> nodes,
                            const SimulateArguments& arguments) {
  PlaceOptions options = arguments.place;
  if (arguments.divide) options.cpu_policy = CpuPolicy::divide;
  if (arguments.all_cpus) options.cpu_policy = CpuPolicy::widen;
  ProgressLine line;
  return simulate(nodes, options,
                  {.seed = static_cast<std::uint64_t>(arguments.seed.value_or(0)),
                   .progress = [&](const testing::Progress& progress) {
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
      const ScenarioRank& rank = node.ranks[local];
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

int run_simulate(const SimulateArguments& arguments) {
  if (arguments.compare && arguments.format != "table")
    refuse("--compare adds a column to the table only");
  const std::vector<ScenarioNode> nodes = read_scenario(arguments.scenario);
  const Plan job = simulate_with_progress(nodes, arguments);
  if (arguments.format != "table") {
    print_to(arguments.output, render_plan_document(job, arguments.format));
  } else if (arguments.compare) {
    print_to(arguments.output, compared_table(nodes, job, arguments.all));
  } else {
    print_to(arguments.output, render_plan_table(job, {.unfold = arguments.all}));
  }
  return 0;
}

}  // namespace

Command simulate_command() {
  const auto arguments = std::make_shared<SimulateArguments>();
  Command command{.name = "simulate",
                  .summary = "Show what place() would decide on a simulated cluster"};
  command.options = {
      text("scenario", "FILE", "The nodes and their ranks, in JSON", arguments->scenario),
      choice("--format", "What to print (default: table)", {"table", "json", "yaml"},
             arguments->format),
      text("-o,--output", "FILE",
           "Write the output to this file, which is replaced only on success", arguments->output),
      flag("--all", "Show every node in the table, not one of each kind", arguments->all),
      flag("--compare", "Also show what \"local rank modulo GPUs\" would take", arguments->compare),
      number("--seed", "Seed for the order in which the simulated ranks run (default: 0)",
             arguments->seed, 0, INT_MAX),
      flag("--require-gpu", "Fail if a rank gets no GPU", arguments->place.require_gpu),
      flag("--divide", "Divide the ranks' CPUs between them, as run does", arguments->divide)};
  add_placement_options(command.options, arguments->place.plan, &arguments->all_cpus);
  command.run = [arguments](const std::vector<std::string>&) { return run_simulate(*arguments); };
  return command;
}

}  // namespace rankfit::cli
