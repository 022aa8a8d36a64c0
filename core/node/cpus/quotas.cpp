#include "core/node/cpus/quotas.hpp"

#include <algorithm>
#include <cstdlib>

#include "core/node/gpus/gpu_tree.hpp"

namespace rankfit {
namespace {

/// Scales the quotas of each leaf so that together they take its `units`, rounded down.
std::vector<Quota> scaled(std::vector<Quota> quotas, std::span<const int> units, bool may_grow) {
  std::vector<std::int64_t> total(units.size(), 0);
  for (const Quota& quota : quotas) total[quota.leaf] += quota.units;
  for (Quota& quota : quotas) {
    if (may_grow || total[quota.leaf] > units[quota.leaf])
      quota.units =
          static_cast<int>(std::int64_t{quota.units} * units[quota.leaf] / total[quota.leaf]);
  }
  return quotas;
}

/// Adds to the quota for this rank and leaf, which is among the last ones if there is one.
void add_units(std::vector<Quota>& quotas, const Quota& more) {
  if (more.units == 0) return;
  for (auto quota = quotas.rbegin(); quota != quotas.rend() && quota->rank == more.rank; ++quota) {
    if (quota->leaf != more.leaf) continue;
    quota->units += more.units;
    return;
  }
  quotas.push_back(more);
}

}  // namespace

Quotas::Quotas(const CpuProblem& problem, const GpuOptions& options, const RegionTree& tree)
    : problem_(&problem),
      options_(&options),
      tree_(&tree),
      choices_(problem.ranks()),
      missing_(problem.cores),
      first_leaf_(problem.ranks(), -1),
      reserved_(tree.leaves, 0) {
  for (int leaf = 0; leaf < tree.leaves; ++leaf)
    free_.push_back(static_cast<int>(tree.regions[leaf].units.size()));
}

std::vector<int> Quotas::free_units() const {
  std::vector<int> units = free_;
  units.resize(tree_->size(), 0);
  for (int region = 0; region < tree_->size(); ++region) {
    if (const int parent = tree_->regions[region].parent; parent >= 0)
      units[parent] += units[region];
  }
  return units;
}

bool Quotas::may_use(int rank, int leaf) const {
  const CpuSet* const cpuset = option_of(rank).cpuset;
  return cpuset == nullptr || cpuset->includes(tree_->regions[leaf].cpus);
}

std::vector<int> Quotas::leaves_beside(int rank, int gpu) const {
  const CpuSet& local = problem_->gpus.gpus[gpu].location.local_cpus;
  std::vector<int> leaves;
  for (int leaf = 0; leaf < tree_->leaves; ++leaf) {
    if (local.intersects(tree_->regions[leaf].cpus) && may_use(rank, leaf)) leaves.push_back(leaf);
  }
  return leaves;
}

/// A rank wishes for its cores in equal parts beside each of its GPUs. With one GPU or none, it
/// stays inside the region that it was matched to.
void Quotas::add_wishes(int rank, std::vector<Quota>& wishes) const {
  const GpuSet& gpus = option_of(rank).gpus;
  const int region = choices_[rank].region;
  const std::int64_t cores = problem_->cores[rank];
  if (gpus.size() <= 1 && region < tree_->leaves)
    return add_units(wishes, {rank, region, static_cast<int>(cores)});
  const auto count = std::ssize(gpus);
  for (std::ptrdiff_t index = 0; index < count; ++index) {
    const auto up_to = [&](std::ptrdiff_t end) { return (end * cores + count - 1) / count; };
    const std::vector<int> leaves = leaves_beside(rank, gpus[index]);
    if (!leaves.empty() && (count > 1 || tree_->is_inside(leaves.front(), region)))
      add_units(wishes, {rank, leaves.front(), static_cast<int>(up_to(index + 1) - up_to(index))});
  }
}

void Quotas::take(const Quota& quota) {
  if (quota.units == 0) return;
  granted_.push_back(quota);
  free_[quota.leaf] -= quota.units;
  missing_[quota.rank] -= quota.units;
  if (first_leaf_[quota.rank] < 0) first_leaf_[quota.rank] = quota.leaf;
}

void Quotas::grant_in_proportion(std::span<const Quota> wishes) {
  for (const Quota& quota : scaled({wishes.begin(), wishes.end()}, free_, false)) take(quota);
}

/// Region -1 is the whole pool. One leaf is used up before the next is touched.
void Quotas::fill_from(int rank, int region) {
  std::vector<int> leaves;
  for (int leaf = 0; leaf < tree_->leaves && missing_[rank] > 0; ++leaf) {
    if (free_[leaf] > 0 && tree_->is_inside(leaf, region) && may_use(rank, leaf))
      leaves.push_back(leaf);
  }
  if (leaves.empty()) return;
  const int start = first_leaf_[rank] >= 0 ? first_leaf_[rank] : leaves.front();
  const auto package_of_leaf = [&](int leaf) {
    return problem_->topology.cores()[tree_->regions[leaf].units.front().core].package;
  };
  std::ranges::sort(leaves, {}, [&](int leaf) {
    return std::tuple(package_of_leaf(leaf) != package_of_leaf(start), std::abs(leaf - start),
                      leaf);
  });
  for (const int leaf : leaves) take({rank, leaf, std::min(missing_[rank], free_[leaf])});
}

bool Quotas::grant(std::span<const int> ranks, std::span<const RegionChoice> choices) {
  for (std::size_t at = 0; at < ranks.size(); ++at) choices_[ranks[at]] = choices[at];
  // The ranks of a leaf come before those of its package, and those before the rest. Each region
  // then still has the room that the matching counted on.
  const auto height = [&](int rank) {
    const int region = choices_[rank].region;
    if (region < tree_->leaves) return option_of(rank).gpus.size() > 1 ? 1 : 0;
    return region + 1 < tree_->size() || option_of(rank).gpus.size() > 1 ? 1 : 2;
  };
  for (const int turn : {0, 1, 2}) {
    std::vector<int> now;
    std::vector<Quota> wishes;
    for (const int rank : ranks) {
      if (height(rank) != turn) continue;
      now.push_back(rank);
      add_wishes(rank, wishes);
    }
    grant_in_proportion(wishes);
    std::ranges::stable_sort(now, {},
                             [&](int rank) { return static_cast<unsigned>(first_leaf_[rank]); });
    for (const int rank : now) fill_from(rank, choices_[rank].region);
  }
  for (const int rank : ranks) fill_from(rank, -1);
  return std::ranges::all_of(ranks, [&](int rank) { return missing_[rank] == 0; });
}

void Quotas::reserve(std::span<const int> ranks, std::span<const RegionChoice> choices, int share) {
  for (std::size_t at = 0; at < ranks.size(); ++at) {
    choices_[ranks[at]] = choices[at];
    free_[choices[at].region] -= share;
    reserved_[choices[at].region] += share;
  }
  flexible_.insert(flexible_.end(), ranks.begin(), ranks.end());
}

std::vector<Quota> Quotas::flexible_quotas(bool beside_each_gpu) const {
  std::vector<Quota> weights;
  for (const int rank : flexible_) {
    const GpuSet& gpus = option_of(rank).gpus;
    const std::size_t before = weights.size();
    for (std::size_t index = 0; beside_each_gpu && gpus.size() > 1 && index < gpus.size();
         ++index) {
      for (const int leaf : leaves_beside(rank, gpus[index])) add_units(weights, {rank, leaf, 1});
    }
    const int weight = beside_each_gpu ? std::max(1, static_cast<int>(gpus.size())) : 1;
    if (weights.size() == before) weights.push_back({rank, choices_[rank].region, weight});
  }
  std::vector<int> units = free_;
  for (int leaf = 0; leaf < tree_->leaves; ++leaf) units[leaf] += reserved_[leaf];
  return scaled(std::move(weights), units, true);
}

int Quotas::smallest_total(std::span<const Quota> quotas) const {
  std::vector<int> total(problem_->ranks(), 0);
  for (const Quota& quota : quotas) total[quota.rank] += quota.units;
  return total[std::ranges::min(flexible_, {}, [&](int rank) { return total[rank]; })];
}

std::vector<Quota> Quotas::finish() const {
  const auto has_several = [&](int rank) { return option_of(rank).gpus.size() > 1; };
  const auto spans_packages = [&](int rank) {
    const auto package = [&](int gpu) {
      return package_of(problem_->topology, problem_->gpus.gpus[gpu]);
    };
    const GpuSet& gpus = option_of(rank).gpus;
    return std::ranges::adjacent_find(gpus, std::not_equal_to(), package) != gpus.end();
  };
  std::vector<Quota> quotas = flexible_quotas(false);
  if (std::ranges::any_of(flexible_, has_several)) {
    // Spanning NUMA nodes is worth it for more cores, or for CPUs in each package of a rank's GPUs.
    std::vector<Quota> beside = flexible_quotas(true);
    const int to_beat = std::ranges::any_of(flexible_, spans_packages) ? 0 : smallest_total(quotas);
    const auto units = [](std::span<const Quota> all) {
      std::int64_t sum = 0;
      for (const Quota& quota : all) sum += quota.units;
      return sum;
    };
    const int smallest = smallest_total(beside);
    if (smallest > to_beat ||
        (smallest > 0 && smallest == to_beat && units(beside) > units(quotas)))
      quotas = std::move(beside);
  }
  std::erase_if(quotas, [](const Quota& quota) { return quota.units == 0; });
  quotas.insert(quotas.end(), granted_.begin(), granted_.end());
  return quotas;
}

}  // namespace rankfit
