#pragma once

#include "core/matching/matching_network.hpp"

namespace rankfit {

/// The first priority of a matching: for each class of `devices`, the range of its loads where the
/// sum of their squares is the least. The problem has no partner.
std::vector<LoadRange> even_loads(const MatchProblem& problem, const Classes& devices);

}  // namespace rankfit
