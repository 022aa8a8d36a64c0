#include "core/node/gpus/islands.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "core/node/costs.hpp"
#include "core/node/gpus/gpu_tree.hpp"

namespace rankfit {
namespace {

class SetGrower {
 public:
  SetGrower(const Topology& topology, std::span<const Gpu> gpus, const GpuSetProblem& problem,
            std::span<const LoadRange> ranges, const Classes& islands)
      : topology_(topology),
        gpus_(gpus),
        problem_(problem),
        ranges_(ranges),
        islands_(islands),
        loads_(gpus.size(), 0) {
    for (const Gpu& gpu : gpus) package_.push_back(package_of(topology, gpu));
    const auto part = [&](int gpu) { return std::pair(islands.of[gpu], package_[gpu]); };
    parts_ = classify(
        static_cast<int>(gpus.size()), [&](int gpu) { return islands.of[gpu]; },
        [&](int one, int other) { return part(one) == part(other); });
  }

  GpuSet grow(int group) {
    std::vector<int> open;
    for (int gpu = 0; gpu < std::ssize(gpus_); ++gpu) {
      if (problem_.costs.row(group)[gpu] != CostTable::forbidden) open.push_back(gpu);
    }
    GpuSet set{seed(group, open)};
    std::vector<std::int64_t> gain(gpus_.size(), 0);  // the rate of its links into the set
    while (std::ssize(set) < problem_.set_size[group]) {
      std::erase(open, set.back());
      for (const int gpu : open) {
        if (islands_.of[gpu] == islands_.of[set.back()])
          gain[gpu] += mbps_between(topology_, gpus_[set.back()], gpus_[gpu]);
      }
      set.push_back(std::ranges::min(open, {}, [&](int gpu) {
        return std::tuple(urgency(group, gpu), gain[gpu] == 0,
                          package_[gpu] != package_[set.front()], -gain[gpu], gpu);
      }));
    }
    for (const int gpu : set) ++loads_[gpu];
    std::ranges::sort(set);
    return set;
  }

 private:
  using Urgency = std::tuple<bool, int, int, int>;

  /// What counts for more than links: loads, and the distance where that comes first.
  [[nodiscard]] Urgency urgency(int group, int gpu) const {
    const bool is_optional = loads_[gpu] >= ranges_[gpu].least;
    return {loads_[gpu] >= ranges_[gpu].most, loads_[gpu], is_optional ? ranges_[gpu].level : 0,
            problem_.distance_first ? distance_part(problem_.costs.row(group)[gpu]) : 0};
  }

  /// One of the most urgent GPUs, where the set fits best: into one package of an island, else into
  /// an island.
  [[nodiscard]] int seed(int group, std::vector<int> open) const {
    const auto of = [&](int gpu) { return urgency(group, gpu); };
    const Urgency first = of(std::ranges::min(open, {}, of));
    std::vector<int> in_island(islands_.count(), 0);
    std::vector<int> in_part(parts_.count(), 0);
    for (const int gpu : open) {
      if (loads_[gpu] > std::get<1>(first)) continue;
      ++in_island[islands_.of[gpu]];
      ++in_part[parts_.of[gpu]];
    }
    std::erase_if(open, [&](int gpu) { return of(gpu) != first; });
    const int size = problem_.set_size[group];
    return std::ranges::min(open, {}, [&](int gpu) {
      const int island = in_island[islands_.of[gpu]];
      return std::tuple(island < size, in_part[parts_.of[gpu]] < size, island, gpu);
    });
  }

  const Topology& topology_;
  std::span<const Gpu> gpus_;
  const GpuSetProblem& problem_;
  std::span<const LoadRange> ranges_;
  const Classes& islands_;
  Classes parts_;  // of an island, by package
  std::vector<int> package_;
  std::vector<int> loads_;
};

}  // namespace

Classes islands_of(const Topology& topology, std::span<const Gpu> gpus) {
  std::vector<int> order(gpus.size());
  std::iota(order.begin(), order.end(), 0);
  std::vector<int> island(gpus.size(), 0);
  // The GPUs that have been reached move to the front, one island after another.
  auto unreached = order.begin();
  for (auto gpu = order.begin(); gpu != order.end(); ++gpu) {
    if (gpu == unreached) island[*unreached++] = *gpu;
    const auto reached = unreached;
    unreached = std::partition(unreached, order.end(), [&](int other) {
      return mbps_between(topology, gpus[*gpu], gpus[other]) > 0;
    });
    for (auto other = reached; other != unreached; ++other) island[*other] = island[*gpu];
  }
  return classify(
      static_cast<int>(gpus.size()), [&](int gpu) { return island[gpu]; },
      [&](int one, int other) { return island[one] == island[other]; });
}

std::optional<std::vector<GpuSet>> proposal_by_links(const Topology& topology,
                                                     std::span<const Gpu> gpus,
                                                     const GpuSetProblem& problem,
                                                     std::span<const LoadRange> ranges) {
  if (!topology.has_links()) return std::nullopt;
  const Classes islands = islands_of(topology, gpus);
  if (islands.count() == 1 && topology.facts().gpu_links.empty()) return std::nullopt;

  // The largest sets are the hardest to fit.
  std::vector<int> order(problem.ranks.of.size());
  std::iota(order.begin(), order.end(), 0);
  const auto size_of = [&](int rank) { return problem.set_size[problem.ranks.of[rank]]; };
  std::ranges::stable_sort(order, std::greater(), size_of);
  SetGrower grower(topology, gpus, problem, ranges, islands);
  std::vector<GpuSet> sets(order.size());
  for (const int rank : order) {
    if (size_of(rank) > 0) sets[rank] = grower.grow(problem.ranks.of[rank]);
  }
  return sets;
}

}  // namespace rankfit
