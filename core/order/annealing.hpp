#pragma once

#include <array>

#include "base/parallel.hpp"
#include "core/order/levels.hpp"
#include "core/order/progress.hpp"
#include "core/order/random.hpp"

namespace rankfit::order {

/// A bound on the bytes in and out of each node.
struct NodeCap {
  const Level* nodes = nullptr;
  std::int64_t bytes = 0;
  double penalty = 0;  ///< what each byte over it costs; may be infinite
};

struct Schedule {
  std::int64_t steps = 0;  ///< how many edges to look at
  /// Temperatures, in units of what a typical pair costs more for being parted at the first level.
  double hot = 0;
  double cold = 0;

  static constexpr int stages = 32;
  /// It falls evenly, and is 0 in the last three stages.
  [[nodiscard]] double temperature(int stage) const {
    const double done = static_cast<double>(stage) / (stages - 3);
    return done < 1 ? hot + (cold - hot) * done : 0;
  }
};

/// How hot each of several annealings starts. The first keeps the shape of a good division, and
/// later ones melt more of it.
inline double starting_heat(int attempt) {
  constexpr std::array heats{0.5, 0.7, 0.5, 1.5, 0.1, 4.0};
  return heats[attempt % heats.size()];
}

/// Simulated annealing: swaps ranks between the groups of the first of `levels`, by their cost at
/// all of them. The result may be worse than the start.
void anneal(const Traffic& traffic, Levels levels, Schedule schedule, NodeCap cap, Random& random,
            Arrangement& rank_at, const ParallelFor& parallel_for, Progress progress = {});

}  // namespace rankfit::order
