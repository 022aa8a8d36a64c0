#include "core/node/cpus/divide.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "core/node/costs.hpp"
#include "core/node/cpus/planner.hpp"
#include "core/node/gpus/gpu_pick.hpp"
#include "core/node/permute.hpp"
#include "core/options/spelling.hpp"

namespace rankfit {
namespace {

using Bindings = std::vector<Binding>;

class Divider {
 public:
  Divider(const Topology& topology, const NodeGpus& gpus, const CpuSet& pool, const RankList& ranks,
          const PlanOptions& options)
      : ranks_(ranks),
        options_(options),
        pool_cores_(static_cast<int>(topology.cores_of(pool).size())),
        problem_{topology, gpus, pool, std::vector<int>(ranks.size())} {
    for (int local = 0; local < ranks.size(); ++local)
      problem_.cores[local] =
          std::max(CpuProblem::flexible, ranks[local].request.cores.value_or(0));
    const auto is_confined = [&](const RankFacts& rank) { return permitted(pool, rank) != pool; };
    if (std::ranges::none_of(ranks.entries(), is_confined)) return;
    for (int local = 0; local < ranks.size(); ++local) {
      if (!problem_.cpusets.emplace_back(permitted(pool, ranks[local])).empty()) continue;
      refuse("the cpuset of rank {} has none of the usable CPUs, {}", ranks.number(local),
             to_string(pool));
    }
  }

  [[nodiscard]] Division divide() && {
    if (!fits()) {
      if (!options_.oversubscribe || std::ranges::max(problem_.cores) > pool_cores_)
        refuse_too_many();
      if (std::optional<Bindings> bindings = plan_oversubscribed(problem_))
        return {std::move(*bindings)};
      return {as_last_resort()};
    }
    resolve(all_cores, share_of_all_cores());
    if (any_asks_for(equal_cores)) resolve(equal_cores, largest_equal_share());
    std::optional<Bindings> bindings = plan();
    if (const std::vector<int> held = cores_held_apart(); !held.empty())
      return no_smaller_than(held, std::move(bindings));
    return {bindings ? std::move(*bindings) : as_last_resort()};
  }

 private:
  [[nodiscard]] int cores_in(const CpuSet& cpus) const {
    return static_cast<int>(problem_.topology.cores_of(cpus).size());
  }
  [[nodiscard]] std::int64_t cores_asked() const {
    return std::accumulate(problem_.cores.begin(), problem_.cores.end(), std::int64_t{0});
  }
  [[nodiscard]] int flexible_ranks() const {
    return static_cast<int>(std::ranges::count(problem_.cores, CpuProblem::flexible));
  }
  [[nodiscard]] bool any_asks_for(int cores) const {
    return std::ranges::any_of(ranks_.entries(),
                               [&](const RankFacts& rank) { return rank.request.cores == cores; });
  }

  /// Whether the cores that are asked for leave a thread for each of the other ranks.
  [[nodiscard]] bool fits() const {
    const std::int64_t cores_left = pool_cores_ - cores_asked();
    return cores_left >= 0 && cores_left * problem_.pool.size() / pool_cores_ >= flexible_ranks();
  }

  void resolve(int word, int cores) {
    for (int local = 0; local < ranks_.size(); ++local) {
      if (ranks_[local].request.cores == word) problem_.cores[local] = cores;
    }
  }

  [[nodiscard]] int share_of_all_cores() const {
    return static_cast<int>((pool_cores_ - cores_asked()) / std::max(1, flexible_ranks()));
  }

  /// The smallest share that these ranks get when they stay inside their NUMA nodes.
  [[nodiscard]] int largest_equal_share() {
    problem_.may_span = false;
    int smallest = share_of_all_cores();
    const Bindings bindings = plan().value_or(Bindings());
    for (int local = 0; local < std::ssize(bindings); ++local) {
      if (ranks_[local].request.cores == equal_cores)
        smallest = std::min(smallest, cores_in(bindings[local].cpus));
    }
    return smallest;
  }

  [[nodiscard]] bool have_their_cores(const Bindings& bindings) const {
    for (int local = 0; local < ranks_.size(); ++local) {
      const int cores = problem_.cores[local];
      if (cores != CpuProblem::flexible && cores != cores_in(bindings[local].cpus)) return false;
    }
    return true;
  }

  /// Plans without the cpusets first. If each binding can go to a rank whose cpuset allows it, that
  /// plan is optimal.
  [[nodiscard]] std::optional<Bindings> plan() const {
    if (!problem_.cpusets.empty()) {
      CpuProblem unconfined = problem_;
      unconfined.cpusets.clear();
      std::optional<Bindings> bindings = plan_cpus(unconfined);
      if (bindings) bindings = permute_to_suit(problem_.gpus, ranks_, std::move(*bindings));
      if (bindings && have_their_cores(*bindings)) return bindings;
    }
    return plan_cpus(problem_);
  }

  /// Each rank's number of cores, if the launcher gave each CPUs of its own and none asks for a
  /// number; else nothing.
  [[nodiscard]] std::vector<int> cores_held_apart() const {
    CpuSet seen;
    std::vector<int> cores;
    for (int local = 0; local < ranks_.size(); ++local) {
      const CpuSet held = ranks_[local].process.cpus & problem_.pool;
      if (ranks_[local].request.cores || held.empty() || seen.intersects(held)) return {};
      seen |= held;
      cores.push_back(cores_in(held));
    }
    // A single rank that holds its whole cpuset counts as unbound.
    const bool unbound = ranks_.size() == 1 && ranks_[0].process.cpus.includes(permitted(
                                                   problem_.topology.allowed_cpus(), ranks_[0]));
    return unbound ? std::vector<int>() : cores;
  }

  /// The result is never worse than leaving the ranks where they are.
  [[nodiscard]] Division no_smaller_than(const std::vector<int>& held,
                                         std::optional<Bindings> bindings) {
    bool is_smaller = !bindings;
    for (std::size_t rank = 0; rank < held.size() && !is_smaller; ++rank)
      is_smaller = cores_in((*bindings)[rank].cpus) < held[rank];
    if (is_smaller) {
      problem_.cores = held;
      bindings = plan();
    }
    Bindings unmoved = unmoved_bindings();
    if (bindings && gpu_costs(*bindings) <= gpu_costs(unmoved))
      return {std::move(*bindings), is_smaller};
    return {std::move(unmoved), true};
  }

  /// The pick's priorities, by the farthest of each rank's CPUs. Less is better.
  [[nodiscard]] std::pair<std::int64_t, std::int64_t> gpu_costs(const Bindings& bindings) const {
    const std::vector<Gpu>& gpus = problem_.gpus.gpus;
    std::vector<int> loads(gpus.size(), 0);
    std::int64_t sharing = 0;
    std::int64_t distance = 0;
    for (const Binding& binding : bindings) {
      for (const int gpu : binding.gpus) {
        sharing += loads[gpu]++;
        distance +=
            cost_of(binding.gpus.size() > 1
                        ? problem_.topology.distance(binding.cpus, gpus[gpu].location)
                        : farthest_distance(problem_.topology, binding.cpus, gpus[gpu].location));
      }
    }
    return {sharing, distance};
  }

  [[nodiscard]] Bindings unmoved_bindings() const {
    Bindings bindings(ranks_.size());
    for (int local = 0; local < ranks_.size(); ++local) {
      const CpuSet cpuset = permitted(problem_.pool, ranks_[local]);
      const CpuSet held = ranks_[local].process.cpus & cpuset;
      bindings[local].cpus = held.empty() ? cpuset : held;
    }
    pick_gpus(problem_.topology, problem_.gpus, bindings);
    return bindings;
  }

  /// For ranks that the pool has room for, but their own cpusets do not.
  [[nodiscard]] Bindings as_last_resort() const {
    if (const int cores = std::ranges::max(problem_.cores); cores > 0) {
      refuse("the ranks' own cpusets do not have {} for each; lower {}", counted(cores, "core"),
             spell(options_.style, "cores-per-rank"));
    }
    if (!options_.oversubscribe) {
      refuse("the ranks do not fit their own cpusets without sharing CPUs; use fewer ranks, or {}",
             spell_oversubscribe(options_.style));
    }
    return unmoved_bindings();
  }

  [[noreturn]] void refuse_too_many() const {
    const OptionStyle style = options_.style;
    const std::string ranks = counted(ranks_.size(), "rank");
    const std::string usable = counted(pool_cores_, "usable core");
    const std::string oversubscribe = spell_oversubscribe(style);
    const auto [fewest, most] = std::ranges::minmax(problem_.cores);
    if (most == CpuProblem::flexible) {
      refuse("{} do not fit a node's {}; use {} at most, or {}", ranks,
             counted(problem_.pool.size(), "usable thread"), problem_.pool.size(), oversubscribe);
    }
    if (most > pool_cores_)
      refuse("{} is {}, but a node has {}", spell(style, "cores-per-rank"), most, usable);
    if (fewest != most) {
      refuse("{} do not fit a node's {}, as some of them ask for {} in all; lower {}, or use {}",
             ranks, usable, counted(cores_asked(), "core"), spell(style, "cores-per-rank"),
             oversubscribe);
    }
    const int each = pool_cores_ / ranks_.size();
    refuse("{} of {} do not fit a node's {}; use {} at most,{} or {}", ranks, counted(most, "core"),
           usable, counted(pool_cores_ / most, "rank"),
           each > 0 ? fmt::format(" {},", spell(style, "cores-per-rank", each)) : "",
           oversubscribe);
  }

  const RankList& ranks_;
  const PlanOptions& options_;
  int pool_cores_;
  CpuProblem problem_;
};

}  // namespace

Division divide(const Topology& topology, const NodeGpus& gpus, const CpuSet& pool,
                const RankList& ranks, const PlanOptions& options) {
  return Divider(topology, gpus, pool, ranks, options).divide();
}

}  // namespace rankfit
