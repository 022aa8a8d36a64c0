#include "core/matching/problem.hpp"

#include <algorithm>

namespace rankfit {

Classes alike_devices(const CostTable& costs, std::span<const int> keys) {
  // One pass in the table's own order; columns are compared only when these agree.
  std::vector<unsigned> digest(costs.devices(), 0);
  std::ranges::copy(keys, digest.begin());
  for (int group = 0; group < costs.groups(); ++group) {
    const std::span<const int> row = costs.row(group);
    for (std::size_t device = 0; device < row.size(); ++device) {
      const unsigned mixed = digest[device] + static_cast<unsigned>(row[device]);
      digest[device] = (mixed << 5) + mixed + (mixed >> 13);
    }
  }
  const auto alike = [&](int one, int other) {
    if (digest[one] != digest[other] || (!keys.empty() && keys[one] != keys[other])) return false;
    for (int group = 0; group < costs.groups(); ++group) {
      if (costs.row(group)[one] != costs.row(group)[other]) return false;
    }
    return true;
  };
  return classify(costs.devices(), [&](int device) { return digest[device]; }, alike);
}

Classes alike_devices(const MatchProblem& problem) {
  std::vector<int> keys(problem.costs.devices(), 0);
  for (std::size_t device = 0; device < problem.loads.size(); ++device)
    keys[device] = problem.loads[device] * MatchProblem::most_preferences;
  for (std::size_t device = 0; device < problem.preference.size(); ++device)
    keys[device] += problem.preference[device];
  if (!problem.tier.empty()) {
    keys = alike_devices(problem.costs, keys).of;
    for (std::size_t device = 0; device < keys.size(); ++device)
      keys[device] = keys[device] * MatchProblem::most_preferences + problem.tier[device];
  }
  if (problem.partner != nullptr) keys = alike_devices(problem.partner->costs, keys).of;
  return alike_devices(problem.costs, keys);
}

}  // namespace rankfit
