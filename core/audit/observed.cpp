#include "core/audit/observed.hpp"

#include <algorithm>

#include "core/node/costs.hpp"
#include "core/node/describe.hpp"
#include "core/node/nic_pick.hpp"
#include "core/options/placement_options.hpp"

namespace rankfit {
namespace {

/// A program cannot be asked which GPUs it drives, but what the ranks were shown tells the intent.
class GpuUse {
 public:
  explicit GpuUse(const NodeGpus& node)
      : node_(node), viewers_(node.gpus.size(), 0), position_(node.gpus.size(), unseen) {
    for (std::size_t rank = 0; rank < node.view_index.size(); ++rank) {
      for (int position = 0; const int gpu : node.view_of(rank).usable) {
        ++viewers_[gpu];
        position_[gpu] = position_[gpu] == unseen || position_[gpu] == position ? position : varies;
        ++position;
      }
    }
  }

  /// For a rank that asked for this many; 1 is also what a rank that said nothing asks for.
  GpuSet driven_by(int local, const RankState& state, int asked) {
    GpuSet set = named_by(local, state);
    if (set.empty()) set = inferred_for(local, asked);
    std::ranges::sort(set);
    return set;
  }

  [[nodiscard]] bool assumed_modulo() const { return assumed_modulo_; }

 private:
  static constexpr int unseen = -1;
  static constexpr int varies = -2;

  /// Nothing unless the rank still sees all that it was given.
  [[nodiscard]] GpuSet named_by(int local, const RankState& state) const {
    GpuSet set;
    for (const int gpu : node_.view_of(local).usable) {
      if (std::ranges::count(state.gpus, node_.gpus[gpu].id) > 0) set.push_back(gpu);
    }
    return set.size() == state.gpus.size() ? set : GpuSet();
  }

  GpuSet inferred_for(int local, int asked) {
    const std::vector<int>& usable = node_.view_of(local).usable;
    const bool has_them_alone =
        node_.view_index.size() > 1 && asked == 1 &&
        std::ranges::all_of(usable, [&](int gpu) { return viewers_[gpu] == 1; });
    if (has_them_alone || asked == all_devices || asked >= std::ssize(usable)) return usable;
    // Lists in different orders have each rank's own GPUs first.
    const bool by_modulo =
        std::ranges::none_of(usable, [&](int gpu) { return position_[gpu] == varies; });
    assumed_modulo_ = assumed_modulo_ || by_modulo;
    GpuSet set;
    for (std::size_t at = by_modulo ? static_cast<std::size_t>(local) * asked : 0;
         std::ssize(set) < asked; ++at)
      set.push_back(usable[at % usable.size()]);
    return set;
  }

  const NodeGpus& node_;
  std::vector<int> viewers_;
  std::vector<int> position_;
  bool assumed_modulo_ = false;
};

/// A GPU that the options name may be hidden from every rank, and then only counts as idle.
void name_only_seen_gpus(PlanOptions& options, std::vector<GpuId> named,
                         std::span<const RankState> states) {
  std::erase_if(named, [&](const GpuId& id) {
    return std::ranges::none_of(states, [&](const RankState& rank) {
      return std::ranges::any_of(rank.devices.gpus,
                                 [&](const VisibleGpu& gpu) { return names_gpu(id, gpu.id); });
    });
  });
  options.gpus = std::move(named);
  options.gpu_indexes.clear();
}

NodeRequest request_of(const Topology& topology, std::span<const RankState> states,
                       const AuditOptions& options) {
  const auto options_of = [&](const RankState& rank) -> const PlanOptions& {
    return rank.options ? *rank.options : options.plan;
  };
  NodeRequest request{topology, {}, CpuPolicy::keep, options_of(states.front())};
  request.options.style = options.plan.style;
  const std::string agreed = node_options_line(options_of(states.front()));
  for (const RankState& state : states) {
    require_agreement({states.front().rank, agreed},
                      {state.rank, node_options_line(options_of(state))}, options.plan.style);
    RankFacts rank{state.rank, state.process, state.devices, request_in(options_of(state))};
    if (rank.devices.gpus.empty() && topology.gpus().empty()) rank.request.gpus = 0;
    request.ranks.add(std::move(rank), 1);
  }
  return request;
}

std::vector<PlacedNic> nics_named(const Topology& topology, const RankState& state,
                                  const Placement& rank) {
  const GpuLocations gpus = nearest_gpu_locations(topology, rank);
  std::vector<PlacedNic> nics;
  for (const std::string& name : state.nics) {
    std::optional<NicOffer> offer = find_nic(topology, name);
    if (!offer || std::ranges::count(nics, offer->nic->name, &PlacedNic::name) > 0) continue;
    offer->name = offer->nic->name;
    nics.push_back(placed_nic(topology, rank.cpus, gpus, *offer));
  }
  return nics;
}

/// Where the job shares its node and no cpuset says which CPUs are its own, only those that its
/// ranks hold are sure to be.
void find_reach(ObservedNode& node, std::span<const RankState> states) {
  node.shares_node =
      std::ranges::any_of(states, [](const RankState& rank) { return rank.process.shares_node; });
  for (const RankState& rank : states) {
    node.reach |= rank.process.cpus;
    if (!node.shares_node) node.reach |= rank.process.allowed;
  }
  node.reach = node.reach & node.request.topology.cpus();
}

}  // namespace

ObservedNode observe_node(const Topology& topology, std::span<const RankState> states,
                          const AuditOptions& options) {
  ObservedNode node{request_of(topology, states, options)};
  find_reach(node, states);
  node.named_gpus = named_gpus(topology, node.request.options);
  name_only_seen_gpus(node.request.options, node.named_gpus, states);
  std::vector<int> asked;
  // What a rank sees now may be fewer GPUs than it asked for, which is no reason to refuse it.
  for (RankFacts& rank : node.request.ranks.entries()) {
    asked.push_back(rank.request.gpus);
    if (rank.request.gpus > 1) rank.request.gpus = 1;
  }
  NodeGpus gpus = gpus_seen_by(topology, node.request.ranks, node.request.options);
  GpuUse use(gpus);
  std::vector<Binding> bindings;
  for (int local = 0; RankFacts & rank : node.request.ranks.entries()) {
    const Binding& binding = bindings.emplace_back(
        Binding{rank.process.cpus, use.driven_by(local, states[local], asked[local])});
    if (asked[local] != all_devices && !binding.gpus.empty())
      rank.request.gpus = static_cast<int>(binding.gpus.size());
    ++local;
  }
  node.assumed_modulo = use.assumed_modulo();
  node.ranks = describe(node.request, gpus, bindings);
  for (Placement& rank : node.ranks) {
    if (names_a_nic(topology, states[rank.local_rank]))
      rank.nics = nics_named(topology, states[rank.local_rank], rank);
  }
  node.gpus = std::move(gpus.gpus);
  return node;
}

void measure_from_farthest(const Topology& topology, std::span<Placement> ranks) {
  for (Placement& rank : ranks) {
    const PciLocation* const location =
        rank.gpus.size() == 1 ? topology.locate(rank.gpus.front().id) : nullptr;
    if (location != nullptr)
      rank.gpus.front().distance = farthest_distance(topology, rank.cpus, *location);
  }
}

void measure_from_nearest(const Topology& topology, std::span<Placement> ranks) {
  for (Placement& rank : ranks) {
    for (PlacedGpu& gpu : rank.gpus) {
      if (const PciLocation* location = topology.locate(gpu.id))
        gpu.distance = topology.distance(rank.cpus, *location);
    }
  }
}

}  // namespace rankfit
