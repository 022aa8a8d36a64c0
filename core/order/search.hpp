#pragma once

#include "core/order/annealing.hpp"
#include "core/order/levels.hpp"

namespace rankfit::order {

/// How much the search does. Nothing in it depends on a clock, so results repeat.
struct Budget {
  int starts = 1;           ///< divisions from the top down, of which the best is kept
  int tries = 1;            ///< for each bisection
  int rounds = 1;           ///< of bisecting neighbouring groups again
  int finalists = 1;        ///< how many of the best starts are annealed
  int reheats = 0;          ///< how often the winner is annealed again
  std::int64_t sweeps = 0;  ///< for each annealing, in looks at every edge
};

/// Looks for the arrangement of least cost_of().
class Search {
 public:
  Search(const Traffic& traffic, Levels levels, Budget budget, Random& random)
      : traffic_(traffic), levels_(levels), budget_(budget), random_(random) {}

  /// The best arrangement found, which costs no more than `given`.
  Arrangement best(const Arrangement& given, Progress progress = {});

 private:
  struct Candidate {
    Arrangement rank_at;
    std::int64_t cost = 0;
  };

  [[nodiscard]] Candidate priced(Arrangement rank_at) const;
  void offer(Candidate& candidate, Arrangement rank_at) const;
  Candidate from_the_top(int start, Progress progress);
  void regroup(Candidate& candidate);
  void polish(Candidate& candidate, int reheat, Progress progress);

  const Traffic& traffic_;
  Levels levels_;
  Budget budget_;
  Random& random_;
};

/// The steps that it takes to look at every edge once.
inline std::int64_t sweep_of(const Traffic& traffic) {
  return traffic.ranks() + 2 * static_cast<std::int64_t>(traffic.pairs());
}

}  // namespace rankfit::order
