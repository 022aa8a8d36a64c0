#include "core/node/empty_node.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "core/node/cpus/pool.hpp"
#include "core/node/pattern/mapper.hpp"
#include "core/options/spelling.hpp"

namespace rankfit {

RankFacts unbound_rank(const Topology& topology, const PlanOptions& options) {
  RankFacts rank{.process = {"", topology.allowed_cpus(), topology.allowed_cpus()},
                 .devices = {DriverState::no_device},
                 .request = request_in(options)};
  const std::vector<Gpu>& all = topology.facts().gpus;
  const auto chosen = std::ranges::find_if(all, [&](const Gpu& gpu) {
    return options.gpus.empty() ? gpu.id == topology.gpus().front().id
                                : gpu.id.pci == options.gpus.front().pci;
  });
  for (const Gpu& gpu : all) {
    if (chosen == all.end() || gpu.vendor != chosen->vendor) continue;
    rank.devices.state = DriverState::ready;
    rank.devices.gpus.push_back({gpu.id, gpu.vendor, {}, gpu.uuid});
  }
  if (rank.devices.gpus.empty()) {
    if (rank.request.gpus > 1)
      refuse("{} is {}, but the node has no GPU", spell(options.style, "gpus-per-rank"),
             rank.request.gpus);
    rank.request.gpus = rank.request.gpus < all_devices ? rank.request.gpus : 0;
  }
  return rank;
}

NodeRequest empty_node_request(const Topology& topology, int ranks, const PlanOptions& options) {
  NodeRequest request{topology, {}, CpuPolicy::widen, options};
  request.ranks.add(unbound_rank(topology, options), ranks);
  return request;
}

NodeRoom room_for(const NodeRequest& request) {
  const Topology& topology = request.topology;
  const PlanOptions options = with_request(request.options, request.ranks[0].request);
  check_counts(request.ranks[0].request, options.style);
  const Mapping mapping = parse_mapping(options);
  const NodeGpus gpus = gpus_seen_by(topology, request.ranks, options);
  const CpuSet pool = usable_cpus(topology, offered_cpus(request), options);
  const int cores_each = std::max(1, mapping.pattern.pe.value_or(1));
  NodeRoom room{.with_own_cores = static_cast<int>(topology.cores_of(pool).size()) / cores_each};
  room.with_own_threads = mapping.pattern.pe ? room.with_own_cores : pool.size();
  room.gpus = static_cast<int>(gpus.gpus.size());
  if (!mapping.pattern.limits.empty()) {
    room.by_default = PatternMapper(topology, gpus, pool, mapping).room();
  } else if (gpus.gpus.empty()) {
    room.by_default = static_cast<int>(by_numa_node(topology, pool, true).size());
  } else {
    room.by_default = static_cast<int>(gpus.gpus.size()) / gpus.view_of(0).count;
  }
  return room;
}

}  // namespace rankfit
