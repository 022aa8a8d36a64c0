#include <algorithm>

#include "core/node/gpus/set_search.hpp"

namespace rankfit {
namespace {

class SwapSearch {
 public:
  SwapSearch(const GpuSetProblem& problem, const SetScorer& scorer,
             std::span<const LoadRange> ranges, std::vector<GpuSet> sets)
      : problem_(problem),
        scorer_(scorer),
        ranges_(ranges),
        sets_(std::move(sets)),
        loads_(ranges.size(), 0) {
    for (int rank = 0; rank < std::ssize(sets_); ++rank) {
      scores_.push_back(scorer.score(problem.ranks.of[rank], sets_[rank]));
      for (const int gpu : sets_[rank]) ++loads_[gpu];
    }
  }

  std::vector<GpuSet> run() && {
    for (bool improved = true; improved;) {
      improved = false;
      for (int rank = 0; rank < std::ssize(sets_); ++rank) {
        for (std::size_t at = 0; at < sets_[rank].size() && steps_left_ > 0; ++at)
          improved = move_to_spare_room(rank, at) || swap_with_later_rank(rank, at) || improved;
      }
    }
    for (GpuSet& set : sets_) std::ranges::sort(set);
    return std::move(sets_);
  }

 private:
  /// The rank's score with `gpu` in place of the one `at` this index, if it may have that GPU.
  std::optional<SetScore> score_with(int rank, std::size_t at, int gpu) {
    GpuSet& set = sets_[rank];
    const int group = problem_.ranks.of[rank];
    steps_left_ -= std::ssize(set) * std::ssize(set);
    if (problem_.costs.row(group)[gpu] == CostTable::forbidden || std::ranges::count(set, gpu) > 0)
      return std::nullopt;
    std::swap(set[at], gpu);
    const SetScore score = scorer_.score(group, set);
    set[at] = gpu;
    return score;
  }

  bool move_to_spare_room(int rank, std::size_t at) {
    const int old = sets_[rank][at];
    for (int gpu = 0; gpu < std::ssize(loads_) && loads_[old] > ranges_[old].least; ++gpu) {
      if (loads_[gpu] + 1 != loads_[old] || loads_[gpu] == ranges_[gpu].most ||
          ranges_[gpu].level != ranges_[old].level)
        continue;
      const std::optional<SetScore> score = score_with(rank, at, gpu);
      if (!score || *score >= scores_[rank]) continue;
      std::swap(loads_[old], loads_[gpu]);
      sets_[rank][at] = gpu;
      scores_[rank] = *score;
      return true;
    }
    return false;
  }

  bool swap_with_later_rank(int rank, std::size_t at) {
    for (int other = rank + 1; other < std::ssize(sets_); ++other) {
      for (std::size_t there = 0; there < sets_[other].size(); ++there) {
        const auto ours = score_with(rank, at, sets_[other][there]);
        const auto theirs = ours ? score_with(other, there, sets_[rank][at]) : std::nullopt;
        if (!theirs || *ours + *theirs >= scores_[rank] + scores_[other]) continue;
        std::swap(sets_[rank][at], sets_[other][there]);
        scores_[rank] = *ours;
        scores_[other] = *theirs;
        return true;
      }
    }
    return false;
  }

  const GpuSetProblem& problem_;
  const SetScorer& scorer_;
  std::span<const LoadRange> ranges_;
  std::vector<GpuSet> sets_;
  std::vector<SetScore> scores_;
  std::vector<int> loads_;
  std::int64_t steps_left_ = 4'000'000;
};

}  // namespace

std::vector<GpuSet> improved_by_swaps(const GpuSetProblem& problem, const SetScorer& scorer,
                                      std::span<const LoadRange> ranges, std::vector<GpuSet> sets) {
  return SwapSearch(problem, scorer, ranges, std::move(sets)).run();
}

}  // namespace rankfit
