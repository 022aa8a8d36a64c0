#include <algorithm>
#include <utility>

#include "formats/documents/plan_document.hpp"
#include "api/machine/chosen_topology.hpp"
#include "api/plan/load_hosts.hpp"
#include "api/site/plan.hpp"
#include "formats/svg/machine_svg.hpp"
#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/options/given.hpp"
#include "cli/output/plan_table.hpp"
#include "cli/output/terminal.hpp"
#include "formats/launchers/exports.hpp"
#include "core/options/placement_options.hpp"

namespace rankfit::cli {
namespace {

struct PlanArguments {
  std::string topology;
  std::optional<int> ranks;
  std::optional<int> nodes;
  std::string hostfile;
  PlanOptions placement;
  std::string format = "table";
  std::string output;
  bool all = false;
  std::vector<Program> programs;  ///< those before the last ":"
  std::vector<OptionSetting> given;
};

/// Moves the options that have been given for one program of a coupled job into its Program.
void end_program(PlanArguments& arguments) {
  if (!arguments.ranks) refuse("each program between the colons needs its own -n");
  PlanOptions& options = arguments.placement;
  // What this program does not give is left to the site's defaults, and so is the next one's.
  const auto take_given = [&](std::string_view name, std::optional<int> value) {
    find_placement_option(name)->reset(options);
    const auto is_it = [&](const OptionSetting& setting) { return setting.name == name; };
    return std::erase_if(arguments.given, is_it) > 0 ? value : std::nullopt;
  };
  arguments.programs.push_back({*std::exchange(arguments.ranks, std::nullopt),
                                std::exchange(options.map_by, ""),
                                take_given("cores-per-rank", options.cores_per_rank),
                                take_given("gpus-per-rank", options.gpus_per_rank),
                                take_given("nics-per-rank", options.nics_per_rank)});
}

std::string cpu_binding_for(const PlanArguments& arguments, const std::vector<Host>& hosts,
                            const Plan& job) {
  if (arguments.format == "hydra") return as_hydra_options(job);
  if (arguments.format == "intel") return as_intel_mpi_options(job);
  return as_rankfile(job, hosts, arguments.hostfile.empty());
}

std::string render_for_launcher(const PlanArguments& arguments, const std::vector<Host>& hosts,
                                const Plan& job) {
  if (arguments.format == "slurm") return as_srun_options(job, hosts);
  std::string text = cpu_binding_for(arguments, hosts, job);
  if (arguments.format == "rankfile" && arguments.nodes > 1) {
    complain(
        "note: Open MPI takes the hosts +n0, +n1... only inside an allocation; --hostfile names "
        "them");
  }
  if (!job.ranks.front().gpus.empty()) {
    complain(
        "note: this form binds CPUs only; rankfit run --keep-cpus, or place(), then gives each "
        "rank a GPU local to them");
  }
  return text;
}

int run_plan(PlanArguments& arguments) {
  const bool is_coupled = !arguments.programs.empty();
  if (is_coupled) end_program(arguments);
  const std::vector<Host> hosts =
      load_hosts([&] { return chosen_topology(arguments.topology, Links::read); }, arguments.nodes,
                 arguments.hostfile, OptionStyle::flags);
  CpuSet reserved;
  const Plan job = plan_with_defaults(
      hosts, host_names(!arguments.hostfile.empty(), !arguments.topology.empty()),
      arguments.placement, arguments.given, [&](const PlanOptions& options) {
        Plan made = is_coupled ? plan_programs(hosts, arguments.programs, options)
                               : plan(hosts, arguments.ranks, options);
        reserved = options.reserve;
        return made;
      });
  const std::string& format = arguments.format;
  if (format == "table") {
    print_to(arguments.output, render_plan_table(job, {.unfold = arguments.all}));
  } else if (format == "json" || format == "yaml") {
    print_to(arguments.output, render_plan_document(job, format));
  } else if (format == "svg") {
    const Host& first = *std::ranges::find(hosts, job.ranks.front().host, &Host::name);
    if (hosts.size() > 1)
      complain(fmt::format("note: the drawing shows the first node, {}", first.name));
    print_to(arguments.output, machine_svg(first.topology, job.ranks, {reserved, job.findings}));
  } else {
    print_to(arguments.output, render_for_launcher(arguments, hosts, job));
  }
  return 0;
}

}  // namespace

Command plan_command() {
  const auto arguments = std::make_shared<PlanArguments>();
  Command command{.name = "plan",
                  .summary = "Decide each rank's cores, GPUs and NICs; launch nothing"};
  command.options = {
      text("--topology", "SRC", "The machine: a file, a folder, preset:NAME or synthetic:...",
           arguments->topology),
      number("-n,--ranks", "Ranks in the job (default: one per GPU, else one per NUMA node)",
             arguments->ranks, 1, limits::ranks),
      number("--nodes", "The number of identical nodes", arguments->nodes, 1, limits::ranks),
      text("--hostfile", "FILE", "A hostfile of an MPI or a scheduler", arguments->hostfile)};
  add_placement_options(command.options, arguments->placement);
  command.options.insert(
      command.options.end(),
      {choice("--format", "What to print (default: table)",
              {"table", "json", "yaml", "rankfile", "slurm", "hydra", "intel", "svg"},
              arguments->format),
       text("-o,--output", "FILE",
            "Write the output to this file, which is replaced only on success", arguments->output),
       flag("--all", "Show every node in the table, not one of each kind", arguments->all)});
  note_given_options(command.options, arguments->given);
  command.run = [arguments](const std::vector<std::string>&) { return run_plan(*arguments); };
  command.next_section = [arguments] { end_program(*arguments); };
  command.footer =
      "A colon starts the next program of a coupled job. Examples:\n"
      "  rankfit plan --topology preset:frontier -n 8 --reserve 0,8,16,24,32,40,48,56\n"
      "  rankfit plan --topology preset:frontier -n 8 : -n 2 --gpus-per-rank 0 --cores-per-rank 1";
  return command;
}

}  // namespace rankfit::cli
