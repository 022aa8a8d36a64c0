#pragma once

#include "core/order/bisection.hpp"
#include "core/order/levels.hpp"
#include "core/order/progress.hpp"

namespace rankfit::order {

struct DivisionEffort {
  int tries = 1;            ///< for each bisection
  int rounds = 0;           ///< of bisecting neighbouring groups again, in pairs
  bool from_given = false;  ///< whether the present groups compete
  bool in_halves = true;    ///< else an odd number of groups may be split less evenly
  ParallelFor parallel_for = in_sequence;
};

/// Divides the ranks of each group of `outer` among its groups of `inner`, so that few bytes pass
/// between those. Without `outer`, it divides all ranks.
void divide(const Traffic& traffic, const Level& inner, const Level* outer,
            const DivisionEffort& effort, Random& random, Arrangement& rank_at,
            Progress progress = {});

}  // namespace rankfit::order
