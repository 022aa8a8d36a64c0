#include "core/node/cpus/planner.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <numeric>

#include "core/node/coupled/coupled_gpus.hpp"
#include "core/node/cpus/quotas.hpp"
#include "core/node/cpus/shares.hpp"

namespace rankfit {
namespace {

/// Ranks that ask for the same number of cores are matched together. Those with GPUs come first,
/// so that they have first call on the cores beside them. Of those that may be local the smallest
/// come first, as more of them can be. Elsewhere the largest are the hardest to fit.
std::vector<std::vector<int>> batches_of(const CpuProblem& problem, const GpuOptions& options,
                                         std::span<const int> ranks) {
  const auto differs = [&](int rank) {
    return problem.cores[rank] != problem.cores[ranks.front()];
  };
  if (std::ranges::none_of(ranks, differs)) return {{ranks.begin(), ranks.end()}};
  std::map<std::tuple<bool, Turn, bool, int>, std::vector<int>> by_turn;
  for (const int rank : ranks) {
    const bool has_gpu = problem.gpus.view_of(rank).count > 0;
    const Turn turn = has_gpu ? options.turn_of(rank) : Turn::anywhere;
    const int cores = problem.cores[rank];
    const bool is_flexible = cores == CpuProblem::flexible;
    // A flexible rank cannot spill, so it goes before those that may have to.
    const bool goes_last = has_gpu && turn >= Turn::package ? !is_flexible : is_flexible;
    by_turn[{!has_gpu, turn, goes_last, turn < Turn::package ? cores : -cores}].push_back(rank);
  }
  std::vector<std::vector<int>> batches;
  batches.reserve(by_turn.size());
  for (auto& [turn, batch] : by_turn) batches.push_back(std::move(batch));
  return batches;
}

using SharedOptions = std::shared_ptr<const GpuOptions>;
/// The options for flexible ranks of this many units.
using OptionsForShare = std::function<SharedOptions(int share)>;

OptionsForShare whatever_the_share(GpuOptions options) {
  return [shared = std::make_shared<const GpuOptions>(std::move(options))](int) { return shared; };
}

/// Plans some of a problem's ranks, in units of cores or of threads.
class Planner {
 public:
  Planner(const CpuProblem& problem, const OptionsForShare& options_for, std::span<const int> ranks,
          Grain grain)
      : problem_(problem),
        options_for_(options_for),
        ranks_(ranks),
        grain_(grain),
        tree_(find_regions(problem, grain)) {}

  /// Fills in the bindings of its ranks, or returns false.
  [[nodiscard]] bool plan(std::span<Binding> bindings) {
    const std::optional<Attempt> best = with_largest_share();
    if (!best) return false;
    std::vector<Quota> quotas = best->quotas.finish();
    for (const Quota& quota : quotas)
      bindings[quota.rank].gpus = best->quotas.option_of(quota.rank).gpus;
    std::ranges::sort(quotas, {},
                      [](const Quota& quota) { return std::pair(quota.leaf, quota.rank); });
    for (int leaf = 0; leaf < tree_.leaves; ++leaf)
      give_units(tree_.regions[leaf], std::ranges::equal_range(quotas, leaf, {}, &Quota::leaf),
                 bindings);
    return true;
  }

 private:
  struct Attempt {
    SharedOptions options;
    Quotas quotas;
    std::int64_t cost = 0;
  };

  /// With at least `share` units for each flexible rank.
  [[nodiscard]] std::optional<Attempt> attempt(int share) {
    if (SharedOptions options = options_for_(share); options != options_) {
      matchers_.clear();
      options_ = std::move(options);
      for (std::vector<int>& batch : batches_of(problem_, *options_, ranks_))
        matchers_.emplace_back(problem_, *options_, tree_, std::move(batch));
    }
    Attempt result{options_, {problem_, *options_, tree_}};
    for (const RegionMatcher& matcher : matchers_) {
      const int cores = problem_.cores[matcher.ranks().front()];
      const bool is_flexible = cores == CpuProblem::flexible;
      const auto matched = matcher.match(result.quotas.free_units(), is_flexible ? share : cores);
      if (!matched) return std::nullopt;
      result.cost += matched->cost;
      if (is_flexible) {
        result.quotas.reserve(matcher.ranks(), matched->choices, share);
      } else if (!result.quotas.grant(matcher.ranks(), matched->choices)) {
        return std::nullopt;
      }
    }
    return result;
  }

  /// The cost never falls as the share grows, so a bisection finds the largest share with the least
  /// cost. The upper bound is tried first, because it is often the answer.
  [[nodiscard]] std::optional<Attempt> with_largest_share() {
    int high = largest_conceivable_share();
    std::optional<Attempt> widest = attempt(high);
    if (high == 1 || (widest && widest->cost == 0)) return widest;
    std::optional<Attempt> best = attempt(1);
    if (!best || (widest && widest->cost <= best->cost)) return widest;
    for (int low = 1; low + 1 < high;) {
      const int share = std::midpoint(low, high);
      if (std::optional<Attempt> wider = attempt(share); wider && wider->cost <= best->cost) {
        best = std::move(wider);
        low = share;
      } else {
        high = share;
      }
    }
    return best;
  }

  [[nodiscard]] int largest_conceivable_share() const {
    std::int64_t units = 0;
    std::int64_t largest_leaf = 0;
    for (const Region& region : tree_.regions) {
      units += std::ssize(region.units);
      largest_leaf = std::max<std::int64_t>(largest_leaf, std::ssize(region.units));
    }
    std::int64_t flexible = 0;
    for (const int rank : ranks_) {
      units -= problem_.cores[rank];
      if (problem_.cores[rank] == CpuProblem::flexible) ++flexible;
    }
    return flexible == 0
               ? 1
               : static_cast<int>(std::clamp<std::int64_t>(units / flexible, 1, largest_leaf));
  }

  /// The CPUs nearest to the first of the rank's GPUs that is beside the leaf; null without one.
  [[nodiscard]] const CpuSet* near_cpus(const Binding& binding, const Region& leaf) const {
    for (const int gpu : binding.gpus) {
      const CpuSet& near = problem_.gpus.gpus[gpu].location.near_cpus;
      if (near.intersects(leaf.cpus)) return &near;
    }
    return nullptr;
  }

  void give_units(const Region& leaf, std::span<const Quota> quotas,
                  std::span<Binding> bindings) const {
    std::vector<ShareRequest> requests;
    requests.reserve(quotas.size());
    for (const Quota& quota : quotas)
      requests.push_back({quota.units, near_cpus(bindings[quota.rank], leaf)});
    const std::vector<CpuSet> shares =
        grain_ == Grain::cores ? cut_shares(leaf.units, requests)
                               : cut_thread_shares(problem_.topology, leaf.cpus, requests);
    for (std::size_t at = 0; at < quotas.size(); ++at) bindings[quotas[at].rank].cpus |= shares[at];
  }

  const CpuProblem& problem_;
  const OptionsForShare& options_for_;
  std::span<const int> ranks_;
  Grain grain_;
  RegionTree tree_;
  SharedOptions options_;  // of the last attempt, as are the matchers
  std::vector<RegionMatcher> matchers_;
};

std::optional<std::vector<Binding>> plan_by_cores_or_threads(const CpuProblem& problem) {
  std::optional<CoupledGpus> coupled;
  if (CoupledGpus::applies_to(problem)) coupled.emplace(problem);
  OptionsForShare options = [&](int share) {
    return std::make_shared<const GpuOptions>(coupled->options(share));
  };
  if (!coupled) options = whatever_the_share(GpuOptions(problem));
  std::vector<int> ranks(problem.ranks());
  std::iota(ranks.begin(), ranks.end(), 0);
  std::vector<Binding> bindings(problem.ranks());
  if (Planner(problem, options, ranks, Grain::cores).plan(bindings)) return bindings;

  // There is not a core for each rank, so the flexible ones share the threads of the cores that
  // the others leave.
  const std::span<const int> flexible = std::ranges::stable_partition(
      ranks, [&](int rank) { return problem.cores[rank] != CpuProblem::flexible; });
  const std::span<const int> counted(ranks.data(), flexible.data());
  if (flexible.empty()) return std::nullopt;
  if (coupled) {
    const auto cores = static_cast<int>(problem.topology.cores_of(problem.pool).size());
    options = whatever_the_share(coupled->options(1, problem.pool.size() / cores));
  }
  if (!counted.empty() && !Planner(problem, options, counted, Grain::cores).plan(bindings))
    return std::nullopt;
  CpuProblem rest = problem;
  rest.may_span = false;
  for (const int rank : counted) rest.pool = rest.pool - bindings[rank].cpus;
  if (rest.pool.empty() || !Planner(rest, options, flexible, Grain::threads).plan(bindings))
    return std::nullopt;
  return bindings;
}

}  // namespace

std::optional<std::vector<Binding>> plan_cpus(const CpuProblem& problem) {
  std::optional<std::vector<Binding>> bindings = plan_by_cores_or_threads(problem);
  if (bindings && std::ranges::count(problem.cores, problem.cores.front()) < problem.ranks())
    rematch_gpus(problem, *bindings);
  return bindings;
}

}  // namespace rankfit
