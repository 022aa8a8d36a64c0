#include "core/rank_sources.hpp"

#include <utility>

#include "topology/visible_gpus.hpp"

namespace rankfit {

RankSources::RankSources(const TopologySource& machine, AskDevices ask)
    : machine_(machine), ask_(std::move(ask)) {}

RankSources::RankSources(const TopologySource& machine, const DeviceSource& devices)
    : machine_(machine),
      ask_([&devices](std::optional<Vendor>) { return devices.visible_gpus(); }),
      knows_vendors_(false) {}

Topology RankSources::topology(bool with_links) const {
  return with_links ? machine_.topology_with_links() : machine_.topology();
}

ProcessFacts RankSources::process() {
  if (!process_) process_ = machine_.process();
  ProcessFacts process = *process_;
  const CpuSet reachable = process.allowed & outer_cpus_.value_or(CpuSet());
  if (reachable.empty()) return process;  // Or it has been moved to another cpuset since.
  process.allowed = reachable;
  if (!reachable.includes(process.cpus)) process.cpus = reachable;
  return process;
}

VisibleGpus RankSources::devices(const PlanOptions& options) {
  if (options.gpus_per_rank == 0) return last_devices_ = {};
  const std::optional<Vendor> vendor =
      knows_vendors_ ? vendor_of(machine_, options.gpus) : std::nullopt;
  if (!devices_.contains(vendor)) devices_.emplace(vendor, ask_(vendor));
  return last_devices_ = devices_.at(vendor);
}

}  // namespace rankfit
