#include "core/node/cpu_time.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

namespace rankfit {

namespace {

/// The NUMA nodes of the rank's GPUs, or else of its CPUs.
CpuSet whole_nodes(const Topology& topology, const NodeGpus& gpus, const CpuSet& usable,
                   const Binding& binding) {
  CpuSet near;
  for (const int gpu : binding.gpus) near |= gpus.gpus[gpu].location.local_cpus;
  // Where the machine does not say where a GPU is, any node may be the right one.
  if (!binding.gpus.empty() && near.empty()) return usable;
  if (near.intersects(usable)) return near & usable;
  for (const NumaDomain& domain : topology.domains()) {
    if (domain.cpus.intersects(binding.cpus)) near |= domain.cpus;
  }
  return near & usable;
}

/// Equal parts of the quota, at least one, and no more than a rank has CPUs.
std::vector<int> thread_limits(const Topology& topology, std::span<const Binding> bindings) {
  const std::optional<double> quota = topology.facts().cpu_quota;
  if (!quota || *quota >= topology.allowed_cpus().size()) return {};
  std::vector<int> smallest_first(bindings.size());
  std::iota(smallest_first.begin(), smallest_first.end(), 0);
  std::ranges::stable_sort(smallest_first, {},
                           [&](int rank) { return bindings[rank].cpus.size(); });

  std::vector<int> limits(bindings.size());
  auto left = static_cast<int>(std::floor(*quota));
  for (auto waiting = static_cast<int>(bindings.size()); const int rank : smallest_first) {
    limits[rank] = std::max(1, std::min(left / waiting--, bindings[rank].cpus.size()));
    left -= limits[rank];
  }
  // What does not divide stays unused, so that equal ranks have equal numbers of threads.
  for (std::size_t at = 1; at < smallest_first.size(); ++at) {
    const int rank = smallest_first[at];
    const int before = smallest_first[at - 1];
    if (bindings[rank].cpus.size() == bindings[before].cpus.size()) limits[rank] = limits[before];
  }
  return limits;
}

}  // namespace

bool shares_cpus_with_strangers(const NodeRequest& request) {
  const Topology& topology = request.topology;
  const PlanOptions& options = request.options;
  const std::optional<double> quota = topology.facts().cpu_quota;
  if (!quota || *quota >= topology.cpus().size() || topology.allowed_cpus() != topology.cpus())
    return false;
  if (request.policy == CpuPolicy::keep || request.is_mapped || options.cpus ||
      !options.map_by.empty() || !options.bind_to.empty())
    return false;
  std::set<std::pair<GpuId, std::string>> seen;
  for (const RankFacts& rank : request.ranks.entries()) {
    for (const VisibleGpu& gpu : rank.devices.gpus) seen.emplace(gpu.id, gpu.uuid);
  }
  return !seen.empty() && seen.size() < topology.gpus().size();
}

std::vector<int> fit_to_quota(const NodeRequest& request, Decision& decision,
                              std::span<Binding> bindings) {
  const Topology& topology = request.topology;
  std::vector<int> limits = thread_limits(topology, bindings);
  if (!shares_cpus_with_strangers(request)) return limits;
  decision.kept_core_counts = false;
  for (int local = 0; Binding & binding : bindings) {
    // Ranks on one NUMA node still run no more threads than their shares of it.
    limits[local] =
        std::min(limits[local], static_cast<int>(topology.cores_of(binding.cpus).size()));
    binding.cpus = whole_nodes(topology, decision.gpus,
                               permitted(decision.pool, request.ranks[local]), binding);
    ++local;
  }
  return limits;
}

}  // namespace rankfit
