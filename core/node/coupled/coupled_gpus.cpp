#include "core/node/coupled/coupled_gpus.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "core/matching/even_loads.hpp"
#include "core/node/coupled/home_search.hpp"
#include "core/node/gpus/gpu_tree.hpp"

namespace rankfit {

bool CoupledGpus::applies_to(const CpuProblem& problem) {
  std::optional<int> first;
  bool differ = false;
  bool some_take_one = false;
  for (int rank = 0; rank < problem.ranks(); ++rank) {
    const int gpus = problem.gpus.view_of(rank).count;
    if (gpus == 0) continue;
    if (!first) first = problem.cores[rank];
    differ = differ || first != problem.cores[rank];
    some_take_one = some_take_one || gpus == 1;
  }
  return differ && some_take_one && problem.cpusets.empty();
}

CoupledGpus::CoupledGpus(const CpuProblem& problem)
    : problem_(problem), picked_(picked_first(problem)), ranks_(problem, picked_) {
  find_homes();
  if (ranks_.see_the_same()) find_load_ranges();
}

void CoupledGpus::find_homes() {
  const Topology& topology = problem_.topology;
  const auto cores_in = [&](const CpuSet& cpus) {
    return std::ssize(topology.cores_of(cpus & problem_.pool));
  };
  std::map<CpuSet, int> homes;
  std::map<CpuSet, int> packages;
  for (const Gpu& gpu : problem_.gpus.gpus) {
    const CpuSet& local = gpu.location.local_cpus;
    const auto [home, is_new] = homes.try_emplace(local, homes.size());
    home_of_.push_back(home->second);
    if (!is_new) continue;
    CpuSet around;
    for (const CpuSet& package : topology.packages()) {
      if (package.intersects(local)) around |= package;
    }
    const auto [package, is_first] = packages.try_emplace(around, packages.size());
    homes_.all.push_back({cores_in(local), package->second});
    // No rank is remote from a GPU whose place is unknown.
    if (is_first) homes_.package_room.push_back(local.empty() ? INT32_MAX : cores_in(around));
  }
}

void CoupledGpus::find_load_ranges() {
  const int gpus = static_cast<int>(home_of_.size());
  CostTable costs(1, gpus);
  for (int gpu = 0; gpu < gpus; ++gpu) {
    if (ranks_.sees(0, gpu)) costs.row(0)[gpu] = 0;
  }
  const std::array supply{ranks_.size()};
  const MatchProblem problem{.costs = costs,
                             .supply = supply,
                             .count = ranks_.size(),
                             .loads = ranks_.loads(),
                             .tier = ranks_.tiers()};
  const Classes alike = alike_devices(problem);
  const std::vector<LoadRange> ranges = even_loads(problem, alike);

  // The ranks that are left fill the lowest levels, and only the last of those leaves a choice.
  int left = ranks_.size();
  std::vector<int> levels;
  for (const int kind : alike.of) {
    left -= ranges[kind].least;
    if (ranges[kind].most > ranges[kind].least) levels.push_back(ranges[kind].level);
  }
  std::ranges::sort(levels);
  const int last_level = left > 0 ? levels[left - 1] : -1;
  const std::vector<int> preference = preference_by(
      ranks_.positions(), std::reduce(ranks_.loads().begin(), ranks_.loads().end(), ranks_.size()));
  for (int gpu = 0; gpu < gpus; ++gpu) {
    const LoadRange& range = ranges[alike.of[gpu]];
    Home& home = homes_.all[home_of_[gpu]];
    home.least += range.level < last_level ? range.most : range.least;
    if (range.level == last_level && range.most > range.least)
      home.preferences.push_back(preference[gpu]);
  }
  for (Home& home : homes_.all) std::ranges::sort(home.preferences);
}

/// Also gives each rank's kind. A rank with several GPUs keeps its part of the cores beside each.
Homes CoupledGpus::homes_for(int share, int units_per_core, std::vector<int>& kinds) const {
  // Among equals the flexible ranks come first, as they cannot spill.
  const auto kind_of = [&](int rank) {
    const std::int64_t cores = problem_.cores[rank];
    const bool is_counted = cores != CpuProblem::flexible;
    return std::pair(is_counted ? cores * units_per_core : share, is_counted);
  };
  std::map<std::pair<std::int64_t, bool>, int> numbers;
  for (const int rank : ranks_.all()) numbers[kind_of(rank)];
  Homes homes = homes_;
  for (auto& [kind, number] : numbers) {
    number = static_cast<int>(homes.sizes.size());
    homes.sizes.push_back(kind.first);
  }
  for (const int rank : ranks_.all()) kinds.push_back(numbers.at(kind_of(rank)));

  for (Home& home : homes.all) home.room *= units_per_core;
  for (std::int64_t& room : homes.package_room) room *= units_per_core;
  for (int rank = 0; rank < problem_.ranks(); ++rank) {
    const GpuSet& gpus = picked_[rank].gpus;
    for (std::size_t at = 0; gpus.size() > 1 && at < gpus.size(); ++at) {
      const auto up_to = [&](std::size_t end) {
        return kind_of(rank).first * static_cast<std::int64_t>(end) / std::ssize(gpus);
      };
      Home& home = homes.all[home_of_[gpus[at]]];
      const std::int64_t part = std::min(home.room, up_to(at + 1) - up_to(at));
      home.room -= part;
      homes.package_room[home.package] -= part;
    }
  }
  for (std::int64_t& room : homes.package_room) room = std::max<std::int64_t>(room, 0);
  return homes;
}

HomeCounts CoupledGpus::counts_of(const Homes& homes, std::span<const int> kinds,
                                  std::span<const int> gpus) const {
  HomeCounts counts(homes.all.size(), std::vector<int>(homes.sizes.size(), 0));
  for (std::size_t index = 0; index < kinds.size(); ++index)
    ++counts[home_of_[gpus[index]]][kinds[index]];
  return counts;
}

/// Exchanges the GPUs of two ranks, or moves a rank to a GPU that has one less, while that helps.
std::vector<int> CoupledGpus::exchanged_gpus(const Homes& homes, std::span<const int> kinds) const {
  std::vector<int> gpus;
  std::vector<int> loads = ranks_.loads();
  for (const int rank : ranks_.all()) ++loads[gpus.emplace_back(picked_[rank].gpus.front())];
  HomeCounts counts = counts_of(homes, kinds, gpus);
  auto cost = cost_of(nearness_of(homes, counts));
  std::int64_t steps_left = 20'000'000;

  const auto move = [&](int index, int gpu) {
    --counts[home_of_[gpus[index]]][kinds[index]];
    ++counts[home_of_[gpu]][kinds[index]];
    --loads[gpus[index]];
    ++loads[gpus[index] = gpu];
  };
  // Gives `one` this GPU, and its own to `other` if there is one.
  const auto helps = [&](int one, int gpu, std::optional<int> other) {
    const int own = gpus[one];
    --steps_left;
    if (home_of_[own] == home_of_[gpu] || !ranks_.sees(one, gpu)) return false;
    if (other && (kinds[*other] == kinds[one] || !ranks_.sees(*other, own))) return false;
    steps_left -= std::ssize(homes.all) * std::ssize(homes.sizes);
    move(one, gpu);
    if (other) move(*other, own);
    const auto after = cost_of(nearness_of(homes, counts));
    if (after < cost) {
      cost = after;
      return true;
    }
    move(one, own);
    if (other) move(*other, gpu);
    return false;
  };
  const std::vector<int>& tiers = ranks_.tiers();
  const Classes groups = ranks_.alike(kinds);
  for (bool improved = true; improved && -cost.first < ranks_.size() && steps_left > 0;) {
    improved = false;
    const std::vector<int> different =
        classify(
            ranks_.size(), [&](int index) { return hash_in(groups.of[index], gpus[index]); },
            [&](int a, int b) { return groups.of[a] == groups.of[b] && gpus[a] == gpus[b]; })
            .first;
    for (auto one = different.begin(); one != different.end() && steps_left > 0; ++one) {
      for (auto other = one + 1; other != different.end(); ++other)
        improved = helps(*one, gpus[*other], *other) || improved;
      for (int gpu = 0; gpu < std::ssize(loads); ++gpu) {
        const int own = gpus[*one];
        if (loads[gpu] + 1 == loads[own] && (tiers.empty() || tiers[gpu] == tiers[own]))
          improved = helps(*one, gpu, std::nullopt) || improved;
      }
    }
  }
  return gpus;
}

std::vector<int> CoupledGpus::proposed_homes(const Homes& homes, std::span<const int> kinds) const {
  std::vector<int> of_kind(homes.sizes.size(), 0);
  for (const int kind : kinds) ++of_kind[kind];
  std::optional<HomeCounts> counts;
  if (ranks_.see_the_same()) counts = best_homes(homes, of_kind);
  std::vector<int> proposed;
  if (!counts) {
    for (const int gpu : exchanged_gpus(homes, kinds)) proposed.push_back(home_of_[gpu]);
    return proposed;
  }
  std::vector<int> next_home(of_kind.size(), 0);
  for (const int kind : kinds) {
    int& home = next_home[kind];
    while ((*counts)[home][kind] == 0) ++home;
    --(*counts)[home][kind];
    proposed.push_back(home);
  }
  return proposed;
}

GpuOptions CoupledGpus::options(int share, int units_per_core) const {
  std::vector<int> kinds;
  const Homes homes = homes_for(share, units_per_core, kinds);
  const std::vector<int> proposed = proposed_homes(homes, kinds);
  std::vector<int> keys(kinds.size());
  for (std::size_t index = 0; index < keys.size(); ++index)
    keys[index] = proposed[index] * static_cast<int>(homes.sizes.size()) + kinds[index];
  std::vector<int> gpus = ranks_.matched(ranks_.alike(keys), [&](int index, int gpu) {
    return home_of_[gpu] == proposed[index] ? 0 : 1;
  });

  // Alike ranks follow the GPUs' PCI order.
  const Classes groups = ranks_.alike(kinds);
  std::vector<std::multiset<int>> of_group(groups.count());
  for (int index = 0; index < ranks_.size(); ++index)
    of_group[groups.of[index]].insert(gpus[index]);
  Nearness nearness = nearness_of(homes, counts_of(homes, kinds, gpus));
  std::vector<Binding> bindings = picked_;
  std::vector<Turn> turns(bindings.size(), Turn::several_gpus);
  for (int index = 0; index < ranks_.size(); ++index) {
    std::multiset<int>& left = of_group[groups.of[index]];
    const int gpu = left.extract(left.begin()).value();
    const int rank = ranks_.all()[index];
    bindings[rank].gpus = {gpu};
    const int home = home_of_[gpu];
    const bool is_known = !problem_.gpus.gpus[gpu].location.local_cpus.empty();
    turns[rank] = nearness.local[home][kinds[index]]-- > 0                    ? Turn::local
                  : is_known && nearness.in_package[home][kinds[index]]-- > 0 ? Turn::package
                                                                              : Turn::anywhere;
  }
  return {problem_, std::move(bindings), std::move(turns)};
}

}  // namespace rankfit
