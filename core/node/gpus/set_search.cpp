// Dynamic programming over classes of interchangeable GPUs. Each step either forms a set that uses
// the first class that is still open, or closes that class.

#include "core/node/gpus/set_search.hpp"

#include <algorithm>
#include <map>
#include <string>
#include <unordered_map>

namespace rankfit {
namespace {

class ExactSetSearch {
 public:
  ExactSetSearch(const GpuSetProblem& problem, const SetScorer& scorer,
                 std::span<const LoadRange> ranges, std::span<const GpuSet> matched)
      : problem_(problem), scorer_(scorer), ranks_left_(problem.ranks.size) {
    form_classes(ranges, matched);
    const bool is_small =
        ranges.size() <= 12 && std::ranges::max(ranges, {}, &LoadRange::most).most <= 1;
    steps_left_ = is_small ? INT64_MAX : usual_steps;
    for (int group = 0; group < problem.ranks.count(); ++group) {
      if (problem.set_size[group] == 0) ranks_left_[group] = 0;
      GpuSet set;
      std::vector<int> kinds;
      best_of_group_.emplace_back();
      if (ranks_left_[group] > 0) list_candidates(group, 0, set, kinds);
    }
    for (GpuClass& kind : classes_) {
      for (Candidate& candidate : kind.candidates)
        candidate.excess.add(*best_of_group_[candidate.group], -1);
      std::ranges::stable_sort(kind.candidates, {}, &Candidate::excess);
    }
  }

  std::optional<std::vector<GpuSet>> run() {
    if (!best_from(0) || steps_left_ < 0) return std::nullopt;
    std::vector<std::vector<GpuSet>> of_group(problem_.ranks.count());
    std::vector<std::size_t> turn(classes_.size(), 0);
    for (int open = 0; open < std::ssize(classes_);) {
      const Candidate* const candidate = known_.at(state_key(open)).first;
      if (candidate == nullptr) {
        spare_[classes_[open].level] -= classes_[open].room;
        ++open;
        continue;
      }
      take(*candidate, 1);
      GpuSet& set = of_group[candidate->group].emplace_back();
      for (const int kind : candidate->kinds)
        set.push_back(classes_[kind].gpus[turn[kind]++ % classes_[kind].gpus.size()]);
      std::ranges::sort(set);
    }
    std::vector<GpuSet> sets;
    for (const int group : problem_.ranks.of) {
      sets.push_back(of_group[group].empty() ? GpuSet() : of_group[group].back());
      if (!of_group[group].empty()) of_group[group].pop_back();
    }
    return sets;
  }

 private:
  static constexpr std::int64_t usual_steps = 400'000;
  static constexpr std::int64_t steps_for_a_state = 20;

  /// A set, as the class of each of its GPUs.
  struct Candidate {
    int group = 0;
    std::vector<int> kinds;  ///< ascending
    SetScore excess;         ///< over the group's best set
  };

  struct GpuClass {
    std::vector<int> gpus;              ///< by position
    int level = 0;                      ///< index into spare_
    int room = 0;                       ///< for this many more pairs of a rank and a GPU
    int optional_room = 0;              ///< the part of it that may stay unused
    std::vector<Candidate> candidates;  ///< the sets whose first class this is, the best first
  };

  /// The best next step from a state (a set, or null to close the class), and its score.
  using Continuation = std::pair<const Candidate*, std::optional<SetScore>>;

  void form_classes(std::span<const LoadRange> ranges, std::span<const GpuSet> matched) {
    const Classes alike = classify(
        static_cast<int>(ranges.size()), [](int) { return 0; },
        [&](int a, int b) { return ranges[a] == ranges[b] && scorer_.are_interchangeable(a, b); });
    classes_.resize(alike.count());
    std::map<int, int> levels;
    for (int gpu = 0; gpu < std::ssize(ranges); ++gpu) {
      GpuClass& kind = classes_[alike.of[gpu]];
      kind.gpus.push_back(gpu);
      kind.level = levels.try_emplace(ranges[gpu].level, levels.size()).first->second;
      kind.room += ranges[gpu].most;
      kind.optional_room += ranges[gpu].most - ranges[gpu].least;
    }
    spare_.resize(levels.size());
    for (GpuClass& kind : classes_) {
      std::ranges::sort(kind.gpus, {}, [&](int gpu) { return problem_.positions[gpu]; });
      spare_[kind.level] += kind.room;
    }
    // All matchings with even loads leave the same room unused at each level.
    for (const GpuSet& set : matched) {
      for (const int gpu : set) --spare_[classes_[alike.of[gpu]].level];
    }
  }

  void list_candidates(int group, int first_kind, GpuSet& set, std::vector<int>& kinds) {
    if (std::ssize(set) == problem_.set_size[group]) {
      const SetScore score = scorer_.score(group, set);
      classes_[kinds.front()].candidates.push_back({group, kinds, score});
      best_of_group_[group] = std::min(score, best_of_group_[group].value_or(score));
      steps_left_ -= std::ssize(set) * std::ssize(set);
      return;
    }
    for (int kind = first_kind; kind < std::ssize(classes_) && --steps_left_ >= 0; ++kind) {
      const auto taken = static_cast<std::size_t>(std::ranges::count(kinds, kind));
      const std::vector<int>& gpus = classes_[kind].gpus;
      if (taken == gpus.size() || problem_.costs.row(group)[gpus[taken]] == CostTable::forbidden)
        continue;
      set.push_back(gpus[taken]);
      kinds.push_back(kind);
      list_candidates(group, kind, set, kinds);
      set.pop_back();
      kinds.pop_back();
    }
  }

  void take(const Candidate& candidate, int times) {
    ranks_left_[candidate.group] -= times;
    for (const int kind : candidate.kinds) classes_[kind].room -= times;
  }

  /// All its numbers are below 2^16, as is_worth_searching() bounds the ranks and the GPUs.
  [[nodiscard]] std::u16string state_key(int open) const {
    std::u16string key(ranks_left_.begin(), ranks_left_.end());
    key.append(spare_.begin(), spare_.end());
    for (const GpuClass& kind : std::span(classes_).subspan(open))
      key += static_cast<char16_t>(kind.room);
    return key;
  }

  /// The least excess with which the ranks that are left can use the classes from `open` on.
  std::optional<SetScore> best_from(int open) {
    if (open == std::ssize(classes_)) {
      if (std::ranges::max(ranks_left_) > 0) return std::nullopt;
      return SetScore();
    }
    std::u16string key = state_key(open);
    if (const auto found = known_.find(key); found != known_.end()) return found->second.second;
    steps_left_ -= steps_for_a_state;
    if (steps_left_ < 0) return std::nullopt;

    Continuation best{nullptr, by_closing(open)};
    for (const Candidate& candidate : classes_[open].candidates) {
      if (classes_[open].room == 0 || (best.second && candidate.excess >= *best.second)) break;
      if (--steps_left_ < 0) break;
      if (ranks_left_[candidate.group] == 0) continue;
      take(candidate, 1);
      const bool fits =
          std::ranges::all_of(candidate.kinds, [&](int kind) { return classes_[kind].room >= 0; });
      if (const auto rest = fits ? best_from(open) : std::nullopt) {
        const SetScore total = *rest + candidate.excess;
        if (!best.second || total < *best.second) best = {&candidate, total};
      }
      take(candidate, -1);
    }
    return known_.emplace(std::move(key), best).first->second.second;
  }

  std::optional<SetScore> by_closing(int open) {
    const GpuClass& kind = classes_[open];
    if (kind.room > kind.optional_room || kind.room > spare_[kind.level]) return std::nullopt;
    spare_[kind.level] -= kind.room;
    std::optional<SetScore> rest = best_from(open + 1);
    spare_[kind.level] += kind.room;
    for (int index = 0; rest && index < kind.optional_room - kind.room; ++index)
      rest->positions += problem_.positions[kind.gpus[index]];
    return rest;
  }

  const GpuSetProblem& problem_;
  const SetScorer& scorer_;
  std::vector<GpuClass> classes_;
  std::vector<int> ranks_left_;  // of each group
  std::vector<int> spare_;       // the room that is still to stay unused, at each level of load
  std::vector<std::optional<SetScore>> best_of_group_;
  std::unordered_map<std::u16string, Continuation> known_;
  std::int64_t steps_left_ = 0;
};

}  // namespace

bool has_choice_of_sets(const GpuSetProblem& problem) {
  for (int group = 0; group < problem.ranks.count(); ++group) {
    const auto usable = problem.costs.devices() -
                        std::ranges::count(problem.costs.row(group), CostTable::forbidden);
    if (problem.set_size[group] > 1 && problem.set_size[group] < usable) return true;
  }
  return false;
}

bool is_worth_searching(const GpuSetProblem& problem) {
  constexpr int most_ranks = 256;  // the exact search recurses once for each
  return problem.costs.devices() <= most_searched_gpus &&
         std::ssize(problem.ranks.of) <= most_ranks && has_choice_of_sets(problem);
}

std::optional<std::vector<GpuSet>> best_sets(const GpuSetProblem& problem, const SetScorer& scorer,
                                             std::span<const LoadRange> ranges,
                                             std::span<const GpuSet> matched) {
  return ExactSetSearch(problem, scorer, ranges, matched).run();
}

}  // namespace rankfit
