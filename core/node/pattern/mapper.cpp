#include "core/node/pattern/mapper.hpp"

#include <algorithm>
#include <numeric>

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "core/node/gpu_pick.hpp"
#include "core/node/pattern/binding.hpp"
#include "core/node/pattern/prune.hpp"
#include "core/node/planner.hpp"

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

void reorder(std::vector<Seat>& seats, const std::vector<int>& order) {
  std::vector<Seat> ordered;
  ordered.reserve(seats.size());
  for (const int index : order) ordered.push_back(std::move(seats[index]));
  seats = std::move(ordered);
}

/// Numbers the ranks in turn over their GPUs.
void deal_over_gpus(std::vector<Seat>& seats) {
  std::vector<int> turns;
  std::vector<std::pair<int, int>> keys;
  for (const Seat& seat : seats) {
    const int gpu = seat.gpus.empty() ? 0 : seat.gpus.front();
    turns.resize(std::max<std::size_t>(turns.size(), gpu + 1), 0);
    keys.emplace_back(turns[gpu]++, gpu);
  }
  std::vector<int> order(seats.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int rank) { return keys[rank]; });
  reorder(seats, order);
}

}  // namespace

PatternMapper::PatternMapper(const Topology& topology, const NodeGpus& node, const CpuSet& pool,
                             const Mapping& mapping, const PlanOptions& options)
    : topology_(topology), node_(node), pool_(pool), mapping_(mapping), options_(options) {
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
    refuse("--map-by: the pattern is past the limit of {} ranks a plan", limits::ranks);
  }
}

/// A GPU's CPUs are those that the automatic plan gives it.
std::vector<CpuSet> PatternMapper::objects_of(Level level) const {
  if (level != Level::gpu) return required_objects_at(topology_, pool_, level);
  if (node_.gpus.empty()) refuse("--map-by: there is no GPU to map by; ppr:N:numa needs none");
  const int gpus = static_cast<int>(node_.gpus.size());
  PlanOptions one_each{.oversubscribe = options_.oversubscribe};
  if (mapping_.pattern.pe && mapping_.bind_to != Level::hwthread) {
    const auto per_gpu =
        std::ranges::find(mapping_.pattern.limits, Level::gpu, &Pattern::Limit::level)->ranks;
    const std::int64_t cores = std::ssize(topology_.cores_of(pool_));
    const auto wanted = std::min(std::int64_t{per_gpu} * *mapping_.pattern.pe, cores / gpus);
    if (wanted > 0) one_each.cores_per_rank = static_cast<int>(wanted);
  }
  std::vector<CpuSet> objects;
  for (Seat& seat : plan_seats(topology_, node_, pool_, gpus, one_each))
    objects.push_back(std::move(seat.cpus));
  return objects;
}

int PatternMapper::ranks() const { return std::reduce(counts_.begin(), counts_.end()); }

std::vector<Seat> PatternMapper::seats(int ranks) const {
  std::vector<int> counts = counts_;
  for (int& count : counts) ranks -= count = std::min(count, ranks);
  std::vector<CpuSet> cpus =
      bind_ranks(topology_, pool_, mapping_, innermost_, objects_, counts, options_.oversubscribe);

  std::vector<Seat> seats;
  std::vector<const CpuSet*> places;
  for (int object = 0; object < std::ssize(counts); ++object) {
    for (int rank = 0; rank < counts[object]; ++rank) {
      seats.push_back({std::move(cpus[seats.size()]), {object}});
      places.push_back(&objects_[object]);
    }
  }
  if (numbers_within_node(mapping_.rank_by) && mapping_.rank_by != Level::gpu) {
    reorder(seats,
            round_robin_order(required_objects_at(topology_, pool_, mapping_.rank_by), places));
  }
  if (innermost_ != Level::gpu || options_.gpus_per_rank != 1)
    pick_gpus(topology_, node_, options_.gpus_per_rank, seats);
  if (mapping_.rank_by == Level::gpu) deal_over_gpus(seats);
  return seats;
}

void rebind_and_renumber(const Topology& topology, const CpuSet& pool, const Mapping& mapping,
                         bool oversubscribe, std::vector<Seat>& seats) {
  if (mapping.rank_by == Level::gpu) {
    deal_over_gpus(seats);
  } else if (numbers_within_node(mapping.rank_by)) {
    std::vector<const CpuSet*> places;
    places.reserve(seats.size());
    for (const Seat& seat : seats) places.push_back(&seat.cpus);
    reorder(seats, round_robin_order(required_objects_at(topology, pool, mapping.rank_by), places));
  }
  if (!mapping.bind_to || (mapping.pattern.pe && mapping.bind_to == Level::core)) return;
  if (mapping.pattern.pe && mapping.bind_to == Level::hwthread) {
    refuse(
        "--bind-to hwthread does not go with --cores-per-rank; --no-smt gives one thread of each "
        "core");
  }
  const std::size_t cores = topology.cores_of(pool).size();
  if (seats.size() > cores && !oversubscribe && mapping.bind_to != Level::hwthread &&
      mapping.bind_to != Level::none) {
    refuse(
        "--bind-to {} puts {} ranks on {} cores; use fewer ranks, --bind-to hwthread, or "
        "--oversubscribe",
        to_string(*mapping.bind_to), seats.size(), cores);
  }
  const std::vector<CpuSet> targets = required_objects_at(topology, pool, *mapping.bind_to);
  const ObjectIndex index(targets);
  for (Seat& seat : seats) {
    if (const int target = index.holding(seat.cpus.first()); target >= 0)
      seat.cpus = targets[target];
  }
}

}  // namespace rankfit
