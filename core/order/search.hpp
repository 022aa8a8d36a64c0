#pragma once

#include <optional>

#include "core/order/annealing.hpp"
#include "core/order/levels.hpp"

namespace rankfit::order {

/// How much the search does. Results repeat, since none depends on a clock or on the threads.
struct Budget {
  int starts = 1;           ///< divisions from the top down, of which the best is kept
  int tries = 1;            ///< for each bisection
  int rounds = 1;           ///< of bisecting neighbouring groups again
  int finalists = 1;        ///< how many of the best starts are annealed
  int reheats = 0;          ///< how often the winner is annealed again
  std::int64_t sweeps = 0;  ///< for each annealing, in looks at every edge
  ParallelFor parallel_for = in_sequence;
};

/// Looks for the arrangement of least cost_of().
class Search {
 public:
  Search(const Traffic& traffic, Levels levels, Budget budget)
      : traffic_(traffic), levels_(levels), budget_(std::move(budget)) {}

  /// The best arrangement found, which costs no more than `given`.
  Arrangement best(const Arrangement& given, Random& random, Progress progress = {}) const;

 private:
  struct Candidate {
    Arrangement rank_at;
    std::int64_t cost = 0;
  };

  [[nodiscard]] Candidate priced(Arrangement rank_at) const;
  void offer(Candidate& candidate, Arrangement rank_at) const;
  [[nodiscard]] Candidate from_the_top(int start, Random random, Progress progress) const;
  [[nodiscard]] std::optional<Candidate> tiled(Random random) const;
  void regroup(Candidate& candidate, Random& random) const;
  void polish(Candidate& candidate, int reheat, Random random, Progress progress) const;

  const Traffic& traffic_;
  Levels levels_;
  Budget budget_;
};

/// The steps that it takes to look at every edge once.
inline std::int64_t sweep_of(const Traffic& traffic) {
  return traffic.ranks() + 2 * static_cast<std::int64_t>(traffic.pairs());
}

}  // namespace rankfit::order
