#include "core/rank_sources.hpp"

#include <algorithm>
#include <utility>

#include "topology/visible_gpus.hpp"

namespace rankfit {
namespace {

/// Memory without CPUs counts as beside the nearest that has some.
CpuSet cpus_beside(const Topology& topology, const std::vector<int>& memory_nodes) {
  std::vector<int> ids = memory_nodes;
  for (const NumaNode& node : topology.facts().numa_nodes) {
    if (node.nearest && std::ranges::count(memory_nodes, node.id) > 0) ids.push_back(*node.nearest);
  }
  CpuSet cpus;
  for (const NumaNode& node : topology.facts().numa_nodes) {
    if (std::ranges::count(ids, node.id) > 0) cpus |= node.cpus;
  }
  return cpus;
}

}  // namespace

RankSources::RankSources(const TopologySource& machine, AskDevices ask)
    : machine_(machine), ask_(std::move(ask)) {}

RankSources::RankSources(const TopologySource& machine, const DeviceSource& devices)
    : machine_(machine),
      ask_([&devices](std::optional<Vendor>) { return devices.visible_gpus(); }),
      knows_vendors_(false) {}

RankSources::RankSources(const TopologySource& machine, const VisibleGpus& devices)
    : machine_(machine), knows_vendors_(false) {
  // The answer is borrowed, so its pointer has no owner.
  devices_[std::nullopt] = {std::shared_ptr<void>(), &devices};
}

Topology RankSources::topology(bool with_links) const {
  return with_links ? machine_.topology_with_links() : machine_.topology();
}

ProcessFacts RankSources::process() {
  if (!process_) process_ = machine_.process();
  ProcessFacts process = *process_;
  // None is reachable if the process has been moved to another cpuset since.
  if (const CpuSet reachable = process.allowed & outer_cpus_.value_or(CpuSet());
      !reachable.empty()) {
    process.allowed = reachable;
    if (!reachable.includes(process.cpus)) process.cpus = reachable;
  }
  if (memory_nodes_.empty()) return process;
  const CpuSet beside = cpus_beside(topology(), memory_nodes_);
  if (beside.includes(process.cpus)) process.allowed = process.allowed & beside;
  return process;
}

VisibleGpus RankSources::devices(const PlanOptions& options) {
  last_devices_.reset();
  if (options.gpus_per_rank == 0) return {};
  const std::optional<Vendor> vendor =
      knows_vendors_ ? vendor_of(machine_, options.gpus) : std::nullopt;
  if (!devices_.contains(vendor))
    devices_.emplace(vendor, std::make_shared<VisibleGpus>(ask_(vendor)));
  last_devices_ = devices_.at(vendor);
  return *last_devices_;
}

}  // namespace rankfit
