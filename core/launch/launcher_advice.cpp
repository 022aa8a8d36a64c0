#include "core/launch/launcher_advice.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/audit/finding_table.hpp"
#include "core/launch/launcher_table.hpp"
#include "core/launch/slurm.hpp"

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
                  fmt::format(fmt::runtime(entry.widening_flag), std::max(1, available / ranks))));
}

}  // namespace rankfit
