#pragma once

#include "benchmarks/matcher/problem.hpp"

namespace rankfit::benchmarks {

Assignment by_rankfit(const Problem& problem);

// LEMON gets rankfit's graph, hub included, and is told the even loads that rankfit must find.
Assignment by_lemon_per_rank(const Problem& problem);
Assignment by_lemon_grouped(const Problem& problem);

// These make as many ranks local as can be, and do not try to keep the rest in their package.
Assignment by_edmonds(const Problem& problem);
Assignment by_augmenting_paths(const Problem& problem);

}  // namespace rankfit::benchmarks
