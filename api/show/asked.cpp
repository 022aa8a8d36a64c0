#include "api/show/asked.hpp"

#include <rankfit/error.hpp>

#include "base/text.hpp"
#include "core/options/placement_options.hpp"

namespace rankfit {
namespace {

std::string_view run_line(const Environment& environment) {
  return lookup(environment, "RANKFIT_PLACEMENT").value_or("");
}

/// The options that `rankfit run` was given beside the placement options.
std::vector<OptionSetting> other_run_options(const Environment& environment) {
  std::vector<OptionSetting> settings = settings_in_line(run_line(environment));
  std::erase_if(settings, [](const OptionSetting& setting) {
    return find_placement_option(setting.name) != nullptr;
  });
  return settings;
}

}  // namespace

void add_what_was_asked(RankReport& report, const Environment& environment,
                        const PlanOptions& given) {
  PlanOptions asked = given;
  try {
    asked = options_from_line(run_line(environment));
    for (const OptionSetting& setting : settings_of(given)) set_option(asked, setting);
    for (const std::string_view id : split(lookup(environment, "RANKFIT_GPUS").value_or(""), ',')) {
      if (!id.empty()) report.state.gpus.push_back(GpuId::parse(id));
    }
  } catch (const Error&) {
    report.state.gpus.clear();  // some other program has written these variables
  }
  report.state.options = std::move(asked);
  report.placed_by_run = environment.contains("RANKFIT_PLACEMENT");
}

void describe_launch(JobReport& job, const Launcher& launcher, const Environment& environment,
                     const std::string& command) {
  if (launcher.kind != LauncherKind::none) job.launcher = to_string(launcher.kind);
  if (job.nodes.size() == 1 && launcher.world_size > std::ssize(job.nodes.front().ranks) &&
      launcher.world_size != launcher.local_size) {
    job.job_ranks = launcher.world_size;
  }
  job.other_run_options = other_run_options(environment);
  job.relaunch = {
      .launcher = launcher.kind,
      .slurm_cpus = parse_integer(lookup(environment, "SLURM_CPUS_ON_NODE").value_or("")),
      .slurm_gpus = environment.contains("SLURM_STEP_GPUS"),
      .rankfit = command,
      .program = {command, "show", "--check"}};
}

}  // namespace rankfit
