#include "core/launch/program_environment.hpp"

#include "base/fail.hpp"
#include "base/text.hpp"
#include "core/audit/finding_table.hpp"
#include "core/launch/gpu_visibility.hpp"
#include "core/launch/nesting.hpp"
#include "core/launch/nic_variables.hpp"
#include "core/options/spelling.hpp"

namespace rankfit {
namespace {

void export_placement(EnvironmentChanges& changes, const Placement& placement) {
  std::string gpus;
  for (const PlacedGpu& gpu : placement.gpus) add_item(gpus, ",", to_string(gpu.id));
  std::string nics;
  for (const PlacedNic& nic : placement.nics) add_item(nics, ",", nic.name);
  changes.variables["RANKFIT_CPUS"] = to_string(placement.cpus);
  changes.variables["RANKFIT_GPUS"] = gpus;
  changes.variables["RANKFIT_NICS"] = nics;
}

bool is_set_by_user(const Environment& inherited, std::string_view name) {
  return !trim(lookup(inherited, name).value_or("")).empty() &&
         !is_set_by_outer_run(inherited, name);
}

/// `value` may list a count for each level of nested parallelism, of which the first always runs.
std::optional<Finding> judge_inherited_threads(std::string_view value, const Placement& placement,
                                               int cores, bool from_torchrun, OptionStyle style) {
  const std::string remedy = spell(style, "omp-threads", "cores");
  const int threads = parse_integer(split(value, ',').front()).value_or(0);
  if (placement.thread_limit && threads > *placement.thread_limit) {
    return finding_for("omp-exceeds-share", {placement.rank},
                       fmt::format("OMP_NUM_THREADS is {}, but the rank's part of the CPU quota is "
                                   "{}; unset it, or give {}",
                                   threads, *placement.thread_limit, remedy),
                       {{"omp-threads", "cores"}});
  }
  if (threads > placement.cpus.size()) {
    return finding_for(
        "omp-exceeds-share", {placement.rank},
        fmt::format("OMP_NUM_THREADS is {}, but the rank has {}; unset it, or give {}", threads,
                    counted(placement.cpus.size(), "CPU"), remedy),
        {{"omp-threads", "cores"}});
  }
  if (!from_torchrun || threads != 1 || cores == 1) return std::nullopt;
  return finding_for(
      "omp-one-thread", {placement.rank},
      fmt::format("OMP_NUM_THREADS is 1, as torchrun sets it, but a rank has {} cores; "
                  "{} uses them",
                  cores, remedy),
      {{"omp-threads", "cores"}});
}

void set_thread_count(EnvironmentChanges& changes, const Placement& placement, int cores,
                      const Environment& inherited, LauncherKind launcher,
                      const OmpThreads& request, OptionStyle style) {
  using Rule = OmpThreads::Rule;
  const std::string name = "OMP_NUM_THREADS";
  const bool keeps = request.rule == Rule::keep;
  if (is_set_by_user(inherited, name) && (keeps || !request.replaces_inherited)) {
    const bool from_torchrun = launcher == LauncherKind::torchrun && !keeps;
    if (auto found =
            judge_inherited_threads(inherited.at(name), placement, cores, from_torchrun, style)) {
      changes.findings.push_back(std::move(*found));
    }
  } else if (keeps) {
    if (is_set_by_outer_run(inherited, name)) changes.variables[name] = std::nullopt;
  } else if (request.rule == Rule::number) {
    changes.variables[name] = std::to_string(request.number);
  } else {
    changes.variables[name] = std::to_string(
        request.rule == Rule::cpus ? placement.thread_limit.value_or(placement.cpus.size())
                                   : cores);
  }
}

}  // namespace

EnvironmentChanges program_environment(const NodeOutcome& node, int local_rank,
                                       const Environment& inherited, LauncherKind launcher,
                                       const EnvironmentRequest& request) {
  const Placement& placement = node.plan.ranks.at(local_rank);
  EnvironmentChanges changes = gpu_visibility(node, local_rank, inherited, launcher, request);
  export_placement(changes, placement);
  set_thread_count(changes, placement, placement.threads(), inherited, launcher,
                   request.omp_threads, request.style);

  const auto unless_set = [&](const char* name, const char* value) {
    if (!is_set_by_user(inherited, name)) changes.variables[name] = value;
  };
  // MVAPICH would bind the rank again in MPI_Init. Version 3 renamed the variable.
  unless_set("MV2_ENABLE_AFFINITY", "0");
  unless_set("MVP_ENABLE_AFFINITY", "0");
  if (request.omp) {
    changes.variables["OMP_PLACES"] = "cores";  // those of the mask that the program starts with
    unless_set("OMP_PROC_BIND", "close");
  }
  if (request.ucx) steer_ucx(changes, placement, request.style);
  if (request.ofi) steer_ofi(changes, placement, request.style);
  record_settings(changes, inherited);
  return changes;
}

EnvironmentChanges program_environment(const Placement& placement, const VisibleGpus& seen,
                                       const Environment& inherited, EnvironmentRequest request) {
  if (request.exposure == Exposure::ranked) {
    refuse("the exposure 'ranked' needs the placements of all the node's ranks");
  }
  request.exposure = request.exposure.value_or(Exposure::own);
  request.warn_of_lone_rank = false;
  NodeOutcome alone;
  alone.facts.emplace_back().devices = seen;
  alone.plan.ranks = {placement};
  if (placement.cores == 0) alone.plan.ranks.front().cores = placement.cpus.size();
  return program_environment(alone, 0, inherited, LauncherKind::none, request);
}

}  // namespace rankfit
