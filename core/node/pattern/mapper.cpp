#include "core/node/pattern/mapper.hpp"

#include <algorithm>
#include <numeric>

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "core/node/cpus/planner.hpp"
#include "core/node/gpus/gpu_pick.hpp"
#include "core/node/pattern/object_cpus.hpp"
#include "core/node/pattern/prune.hpp"
#include "core/options/spelling.hpp"

namespace rankfit {
namespace {

/// The machine's own levels, outermost first: on some an L3 is inside a NUMA node, on others not.
std::vector<ObjectIndex> machine_tree(const Topology& topology, const CpuSet& pool) {
  std::vector<std::vector<CpuSet>> levels;
  for (const Level level :
       {Level::socket, Level::numa, Level::l3cache, Level::l2cache, Level::l1cache, Level::core}) {
    levels.push_back(objects_at(topology, pool, level));
  }
  std::ranges::stable_sort(levels, {}, &std::vector<CpuSet>::size);
  return {levels.begin(), levels.end()};
}

bool numbers_within_node(Level rank_by) { return rank_by != Level::slot && rank_by != Level::node; }

void reorder(std::vector<Binding>& bindings, const std::vector<int>& order) {
  std::vector<Binding> ordered;
  ordered.reserve(bindings.size());
  for (const int index : order) ordered.push_back(std::move(bindings[index]));
  bindings = std::move(ordered);
}

/// Numbers the ranks in turn over their GPUs.
void deal_over_gpus(std::vector<Binding>& bindings) {
  std::vector<int> turns;
  std::vector<std::pair<int, int>> keys;
  for (const Binding& binding : bindings) {
    const int gpu = binding.gpus.empty() ? 0 : binding.gpus.front();
    turns.resize(std::max<std::size_t>(turns.size(), gpu + 1), 0);
    keys.emplace_back(turns[gpu]++, gpu);
  }
  std::vector<int> order(bindings.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int rank) { return keys[rank]; });
  reorder(bindings, order);
}

}  // namespace

PatternMapper::PatternMapper(const Topology& topology, const NodeGpus& gpus, const CpuSet& pool,
                             const Mapping& mapping)
    : topology_(topology), gpus_(gpus), pool_(pool), mapping_(mapping) {
  struct Layer {
    Pattern::Limit limit;
    std::vector<CpuSet> objects;
  };
  std::vector<Layer> layers;
  layers.reserve(mapping.pattern.limits.size());
  for (const Pattern::Limit& limit : mapping.pattern.limits)
    layers.push_back({limit, objects_of(limit.level)});
  const auto mean_size = [](const Layer& layer) {
    double cpus = 0;
    for (const CpuSet& object : layer.objects) cpus += object.size();
    return cpus / static_cast<double>(layer.objects.size());
  };
  std::ranges::sort(layers, {}, [&](const Layer& layer) {
    return std::pair(mean_size(layer), -static_cast<int>(layer.limit.level));
  });

  innermost_ = layers.front().limit.level;
  objects_ = std::move(layers.front().objects);
  counts_.assign(objects_.size(), layers.front().limit.ranks);
  if (layers.size() > 1) {
    const std::vector<ObjectIndex> tree = machine_tree(topology, pool);
    for (auto outer = layers.begin() + 1; outer != layers.end(); ++outer) {
      const ObjectIndex index(outer->objects);
      for (std::size_t object = 0; object < objects_.size() && outer->limit.level == Level::gpu;
           ++object) {
        if (index.holding(objects_[object].first()) < 0) counts_[object] = 0;
      }
      prune(objects_, counts_, index, outer->limit.ranks, tree);
    }
  }
  if (std::accumulate(counts_.begin(), counts_.end(), std::int64_t{0}) > limits::ranks) {
    refuse("{}: the pattern is past the limit of {} ranks a plan", spell(mapping.style, "map-by"),
           limits::ranks);
  }
}

/// A GPU's CPUs are those that the automatic plan gives it.
std::vector<CpuSet> PatternMapper::objects_of(Level level) const {
  if (level != Level::gpu) return required_objects_at(topology_, pool_, level);
  if (gpus_.gpus.empty())
    refuse("{}: there is no GPU to map by; use a pattern such as ppr:N:numa instead",
           spell(mapping_.style, "map-by"));
  const int count = static_cast<int>(gpus_.gpus.size());
  NodeGpus one_each{
      gpus_.gpus, {{.usable = std::vector<int>(count), .count = 1}}, std::vector(count, 0)};
  std::iota(one_each.views[0].usable.begin(), one_each.views[0].usable.end(), 0);
  int cores = CpuProblem::flexible;
  if (mapping_.pattern.pe && mapping_.bind_to != Level::hwthread) {
    const std::int64_t usable = std::ssize(topology_.cores_of(pool_));
    const std::int64_t per_gpu =
        std::ranges::find(mapping_.pattern.limits, Level::gpu, &Pattern::Limit::level)->ranks;
    cores = static_cast<int>(mapping_.pattern.round_robin
                                 ? usable / count
                                 : std::min(per_gpu * *mapping_.pattern.pe, usable / count));
  }
  const CpuProblem problem{topology_, one_each, pool_, std::vector(count, cores)};
  std::optional<std::vector<Binding>> bindings = plan_cpus(problem);
  if (!bindings && !mapping_.oversubscribe) {
    refuse("{}: the node's {} GPUs have only {} usable threads; use fewer GPUs, or {}",
           spell(mapping_.style, "map-by"), count, pool_.size(),
           spell_oversubscribe(mapping_.style));
  }
  if (!bindings) bindings = plan_oversubscribed(problem);
  std::vector<CpuSet> objects;
  for (Binding& binding : bindings.value()) objects.push_back(std::move(binding.cpus));
  return objects;
}

/// Going round the objects, Open MPI has a slot for each core, or for each PE of them.
int PatternMapper::room() const {
  if (!mapping_.pattern.round_robin) return std::reduce(counts_.begin(), counts_.end());
  const bool by_threads = innermost_ == Level::hwthread || mapping_.bind_to == Level::hwthread;
  int ranks = 0;
  for (const CpuSet& object : objects_) {
    const int units =
        by_threads ? object.size() : static_cast<int>(topology_.cores_of(object).size());
    ranks += units / mapping_.pattern.pe.value_or(1);
  }
  return std::max(1, ranks);
}

std::vector<int> PatternMapper::counts_for(int ranks) const {
  std::vector<int> counts = counts_;
  const int objects = static_cast<int>(counts.size());
  if (mapping_.pattern.round_robin) {
    for (int object = 0; object < objects; ++object)
      counts[object] = ranks / objects + (object < ranks % objects ? 1 : 0);
    return counts;
  }
  if (room() < ranks) {
    refuse("{}: the pattern has room for {} of the node's {} ranks",
           spell(mapping_.style, "map-by"), room(), ranks);
  }
  for (int& count : counts) ranks -= count = std::min(count, ranks);
  return counts;
}

std::vector<Binding> PatternMapper::cpus(int ranks) const {
  const std::vector<int> counts = counts_for(ranks);
  std::vector<CpuSet> masks = bind_ranks(topology_, pool_, mapping_, innermost_, objects_, counts);
  std::vector<Binding> bindings;
  std::vector<const CpuSet*> places;
  for (int object = 0; object < std::ssize(counts); ++object) {
    for (int rank = 0; rank < counts[object]; ++rank) {
      bindings.push_back({std::move(masks[bindings.size()]),
                          innermost_ == Level::gpu ? GpuSet{object} : GpuSet()});
      places.push_back(&objects_[object]);
    }
  }
  if (numbers_within_node(mapping_.rank_by) && mapping_.rank_by != Level::gpu) {
    reorder(bindings,
            round_robin_order(required_objects_at(topology_, pool_, mapping_.rank_by), places));
  }
  return bindings;
}

std::vector<Binding> PatternMapper::bindings(int ranks) const {
  std::vector<Binding> bindings = cpus(ranks);
  const auto wants_one = [](const GpuView& view) { return view.count == 1; };
  if (innermost_ != Level::gpu || !std::ranges::all_of(gpus_.views, wants_one))
    pick_gpus(topology_, gpus_, bindings);
  if (mapping_.rank_by == Level::gpu) deal_over_gpus(bindings);
  return bindings;
}

void rebind_and_renumber(const Topology& topology, const CpuSet& pool, const Mapping& mapping,
                         std::vector<Binding>& bindings) {
  const OptionStyle style = mapping.style;
  if (mapping.rank_by == Level::gpu) {
    deal_over_gpus(bindings);
  } else if (numbers_within_node(mapping.rank_by)) {
    std::vector<const CpuSet*> places;
    places.reserve(bindings.size());
    for (const Binding& binding : bindings) places.push_back(&binding.cpus);
    reorder(bindings,
            round_robin_order(required_objects_at(topology, pool, mapping.rank_by), places));
  }
  if (!mapping.bind_to || (mapping.pattern.pe && mapping.bind_to == Level::core)) return;
  if (mapping.pattern.pe && mapping.bind_to == Level::hwthread) {
    refuse("{} cannot be combined with {}; use {} to get one thread of each core",
           spell(style, "bind-to", "hwthread"), spell(style, "cores-per-rank"),
           spell(style, "no-smt"));
  }
  const std::size_t cores = topology.cores_of(pool).size();
  if (bindings.size() > cores && !mapping.oversubscribe && mapping.bind_to != Level::hwthread &&
      mapping.bind_to != Level::none) {
    refuse("{} puts {} ranks on {} cores; use fewer ranks, {}, or {}",
           spell(style, "bind-to", to_string(*mapping.bind_to)), bindings.size(), cores,
           spell(style, "bind-to", "hwthread"), spell_oversubscribe(style));
  }
  const std::vector<CpuSet> targets = required_objects_at(topology, pool, *mapping.bind_to);
  const ObjectIndex index(targets);
  for (Binding& binding : bindings) {
    if (const int target = index.holding(binding.cpus.first()); target >= 0)
      binding.cpus = targets[target];
  }
}

}  // namespace rankfit
