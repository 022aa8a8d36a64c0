#include "core/launch/launcher_advice.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "core/audit/checks.hpp"
#include "core/audit/finding_table.hpp"
#include "core/launch/launcher_table.hpp"
#include "core/launch/slurm.hpp"
#include "core/options/spelling.hpp"

namespace rankfit {

std::optional<Finding> narrow_binding(const NodeOutcome& node, const Environment& inherited,
                                      LauncherKind launcher) {
  const LauncherEntry& entry = launcher_entry(launcher);
  if (entry.widening_flag.empty()) return std::nullopt;
  CpuSet held;
  CpuSet allowed;
  for (const RankFacts& rank : node.facts) {
    held |= rank.process.cpus;
    allowed |= rank.process.allowed;
  }
  const int ranks = static_cast<int>(node.facts.size());
  if (entry.user_chose_binding != nullptr &&
      entry.user_chose_binding(inherited, held.size() / ranks)) {
    return std::nullopt;
  }
  // Without a cpuset, more is allowed than Slurm gave the job. In a step's cpuset less may be, and
  // only srun can then ask for the rest.
  int available = slurm::allocated_cpus(inherited).value_or(allowed.size());
  if (launcher != LauncherKind::slurm) available = std::min(available, allowed.size());
  if (held.size() >= available - held.size()) return std::nullopt;
  return finding_for(
      "launcher-narrow", {},
      fmt::format("{} gave this node's ranks {} of {} CPUs, and rankfit divides only those; add {} "
                  "to the launcher's options",
                  entry.name, held.size(), available,
                  fmt::format(fmt::runtime(entry.widening_flag),
                              std::max(1, available / ranks /
                                              (entry.counts_cores ? node.threads_per_core : 1)))));
}

std::optional<Finding> cores_given_up(const NodeOutcome& node, const PlanOptions& options) {
  const auto asks_for_cores = [](const RankFacts& rank) { return rank.request.cores.has_value(); };
  if (!options.map_by.empty() || std::ranges::any_of(node.facts, asks_for_cores))
    return std::nullopt;
  int used = 0;
  for (const Placement& rank : node.plan.ranks) used += rank.cores;
  if (2 * used >= node.pool_cores) return std::nullopt;
  Finding finding = finding_for("cores-given-up", {},
                                fmt::format("the step has {} cores on this node, and its ranks "
                                            "keep only {}, those beside their GPUs",
                                            node.pool_cores, used));
  const auto idle = std::ranges::find(node.plan.findings, "idle-cores", &Finding::code);
  if (idle != node.plan.findings.end() && !idle->advice.empty()) {
    finding.advice = {idle->advice.front()};
    finding.message += fmt::format("; {} uses more", spell(options.style, idle->advice.front().name,
                                                           idle->advice.front().value));
  }
  return finding;
}

std::optional<Finding> stacked_workers(const NodeOutcome& node, LauncherKind launcher,
                                       bool is_worker, CpuPolicy policy) {
  const std::vector<Placement>& ranks = node.plan.ranks;
  const bool chooses = policy != CpuPolicy::keep ||
                       ranks.front().gpus.size() < node.facts.front().devices.gpus.size();
  if (is_worker && ranks.size() == 1 && chooses) {
    return finding_for(
        "workers-stacked", {0},
        "this worker was placed alone, so its parent's other workers get the same GPU and CPUs; "
        "call "
        "rankfit.near() with its index, or give each worker one placement of rankfit.plan()");
  }
  // These launchers' programs expect a GPU for each worker.
  if (launcher != LauncherKind::torchrun && launcher != LauncherKind::deepspeed &&
      launcher != LauncherKind::horovod)
    return std::nullopt;
  const std::map<GpuKey, int> loads = gpu_loads(ranks);
  std::vector<int> stacked;
  for (const Placement& rank : ranks) {
    if (std::ranges::any_of(rank.gpus,
                            [&](const PlacedGpu& gpu) { return loads.at(key_of(gpu)) > 1; }))
      stacked.push_back(rank.rank);
  }
  if (stacked.empty()) return std::nullopt;
  return finding_for("workers-stacked", std::move(stacked),
                     fmt::format("they share a GPU, because {} started {} on a node where they use "
                                 "only {}; NCCL refuses that",
                                 to_string(launcher), counted(ranks.size(), "worker"),
                                 counted(loads.size(), "GPU")));
}

}  // namespace rankfit
