#include "cli/run/advice.hpp"

#include <algorithm>
#include <array>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace rankfit::cli {
namespace {

bool user_chose_binding(const Environment& inherited, LauncherKind launcher, int cpus_each) {
  if (launcher == LauncherKind::slurm) {
    // The variable alone is no proof: the srun of Slurm 22.05 ignores what sbatch was told.
    const auto asked = parse_integer(lookup(inherited, "SLURM_CPUS_PER_TASK").value_or(""));
    return asked && cpus_each >= *asked;
  }
  const std::array choices{"OMPI_MCA_hwloc_base_binding_policy", "OMPI_MCA_hwloc_base_cpu_list",
                           "OMPI_MCA_hwloc_base_cpu_set", "OMPI_MCA_orte_rankfile"};
  const std::string mapping =
      to_lower(lookup(inherited, "OMPI_MCA_rmaps_base_mapping_policy").value_or(""));
  return launcher == LauncherKind::open_mpi &&
         (mapping.find("pe=") != std::string::npos ||
          std::ranges::any_of(choices, [&](const char* name) { return inherited.contains(name); }));
}

/// A cpuset may hold more than Slurm gave the job (there is none), or less (it is the step's).
int cpus_of_the_job(const CpuSet& allowed, const Environment& inherited) {
  const std::string_view list = lookup(inherited, "SLURM_JOB_CPUS_PER_NODE").value_or("");
  return parse_integer(list.substr(0, list.find_first_of("(,"))).value_or(allowed.size());
}

/// Empty for a launcher that by default does not bind, or binds over the whole node.
std::string widening_flag(LauncherKind launcher, int cpus_per_rank) {
  switch (launcher) {
    case LauncherKind::open_mpi:
      return "--bind-to none";
    case LauncherKind::slurm:
      return fmt::format("--cpus-per-task={}", cpus_per_rank);
    case LauncherKind::pals:
      return "--cpu-bind none";
    case LauncherKind::flux:
      return "--cores-per-task";
    case LauncherKind::jsrun:
      return "--cpu_per_rs ALL_CPUS --bind rs";
    default:
      return "";
  }
}

std::optional<Finding> narrow_binding(const NodeOutcome& node, const Environment& inherited,
                                      LauncherKind launcher) {
  CpuSet held;
  CpuSet allowed;
  for (const RankFacts& rank : node.facts) {
    held |= rank.process.cpus;
    allowed |= rank.process.allowed;
  }
  const int ranks = static_cast<int>(node.facts.size());
  if (user_chose_binding(inherited, launcher, held.size() / ranks)) return std::nullopt;
  const int available = cpus_of_the_job(allowed, inherited);
  const std::string flag = widening_flag(launcher, std::max(1, available / ranks));
  if (held.size() >= available - held.size() || flag.empty()) return std::nullopt;
  return Finding{"launcher-narrow",
                 Severity::warning,
                 {},
                 fmt::format("{} gave this node's ranks {} of {} CPUs, and rankfit divides only "
                             "those; add {} to the launcher's options",
                             to_string(launcher), held.size(), available, flag)};
}

}  // namespace

std::vector<Finding> launch_advice(const NodeOutcome& node, const Environment& inherited,
                                   LauncherKind launcher, const PlaceOptions& options) {
  std::vector<Finding> advice;
  if (options.cpu_policy == CpuPolicy::divide) {
    if (auto finding = narrow_binding(node, inherited, launcher)) advice.push_back(*finding);
  }
  const int most_cores = std::ranges::max(node.core_counts);
  if (launcher == LauncherKind::torchrun && lookup(inherited, "OMP_NUM_THREADS") == "1" &&
      most_cores > 1) {
    advice.push_back({"omp-one-thread",
                      Severity::note,
                      {},
                      fmt::format("OMP_NUM_THREADS is 1, as torchrun sets it, but a rank has {} "
                                  "cores; set it before torchrun to use them",
                                  most_cores)});
  }
  return advice;
}

}  // namespace rankfit::cli
