#include <algorithm>
#include <utility>

#include "api/plan.hpp"
#include "base/fail.hpp"
#include "cli/command.hpp"
#include "cli/output/plan_table.hpp"
#include "cli/output/terminal.hpp"
#include "formats/documents/plan_document.hpp"
#include "formats/launchers/exports.hpp"
#include "formats/svg/machine_svg.hpp"

namespace rankfit::cli {
namespace {

std::string cpu_binding_for(const Settings& given, const std::vector<Host>& hosts,
                            const Plan& job) {
  if (given->format == "hydra") return as_hydra_options(job);
  if (given->format == "intel") return as_intel_mpi_options(job);
  return as_rankfile(job, hosts, given->hostfile.empty());
}

std::string render_for_launcher(const Settings& given, const std::vector<Host>& hosts,
                                const Plan& job) {
  if (given->format == "slurm") {
    std::string line = as_srun_options(job, hosts);
    if (job.ranks.size() > 1 && !job.ranks.front().gpus.empty()) {
      complain(
          "note: where Slurm confines devices, --gpu-bind keeps ranks from one another's GPUs, "
          "which breaks CUDA IPC; from Slurm 23.11, add --gres-flags=allow-task-sharing");
    }
    return line;
  }
  std::string text = cpu_binding_for(given, hosts, job);
  if (given->format == "rankfile" && given->nodes > 1) {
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

int run_plan(Settings given, std::vector<Program> programs) {
  if (!programs.empty()) programs.push_back(take_program(given));
  const PlannedJob planned = api::plan(given, given->ranks, programs);
  const Plan& job = planned.plan;
  const std::vector<Host>& hosts = planned.hosts;

  const std::string& format = given->format;
  if (format == "table") {
    print_to(given->output, render_plan_table(job, {.unfold = given->all_nodes}));
  } else if (format == "json" || format == "yaml") {
    print_to(given->output, render_plan_document(job, format));
  } else if (format == "svg") {
    const Host& first = planned.host_of(job.ranks.front());
    if (hosts.size() > 1)
      complain(fmt::format("note: the drawing shows the first node, {}", first.name));
    print_to(given->output, machine_svg(first.topology, job.ranks,
                                        {planned.settings->placement.reserve, job.findings}));
  } else {
    print_to(given->output, render_for_launcher(given, hosts, job));
  }
  return 0;
}

}  // namespace

Command plan_command() {
  const auto programs = std::make_shared<std::vector<Program>>();  // those before the last ":"
  Command command{"plan", "Decide each rank's cores, GPUs and NICs; launch nothing", Use::plan};
  command.run = [programs](const Settings& given, const auto&) {
    return run_plan(given, *programs);
  };
  command.next_section = [programs](Settings& given) { programs->push_back(take_program(given)); };
  command.footer =
      "A colon starts the next program of a coupled job. Examples:\n"
      "  rankfit plan --topology preset:frontier -n 8 --reserve 0,8,16,24,32,40,48,56\n"
      "  rankfit plan --topology preset:frontier -n 8 : -n 2 --gpus-per-rank 0 --cores-per-rank 1";
  return command;
}

}  // namespace rankfit::cli
