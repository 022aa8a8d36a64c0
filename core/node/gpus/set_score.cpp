#include "core/node/gpus/set_score.hpp"

#include <algorithm>
#include <rankfit/paths.hpp>

#include "core/node/costs.hpp"
#include "core/node/gpus/gpu_tree.hpp"
#include "core/node/gpus/islands.hpp"

namespace rankfit {

void SetScore::add(const SetScore& other, int times) {
  distance += times * other.distance;
  unlinked += times * other.unlinked;
  split += times * other.split;
  minus_mbps += times * other.minus_mbps;
  later_distance += times * other.later_distance;
  numa_nodes += times * other.numa_nodes;
  paths += times * other.paths;
  ties += times * other.ties;
  positions += times * other.positions;
}

SetScorer::SetScorer(const Topology& topology, std::span<const Gpu> gpus,
                     const GpuSetProblem& problem)
    : topology_(topology),
      gpus_(gpus),
      problem_(problem),
      pairs_(gpus.size() <= most_searched_gpus ? gpus.size() * gpus.size() : 0) {
  for (int one = 0; one < std::ssize(gpus); ++one) {
    package_.push_back(package_of(topology, gpus[one]));
    numa_node_.push_back(gpus[one].location.numa.value_or(-1));
    for (int other = 0; other < one && !pairs_.empty(); ++other)
      pairs_[one * gpus.size() + other] = pairs_[other * gpus.size() + one] = look_up(one, other);
  }
}

SetScorer::Pair SetScorer::look_up(int one, int other) const {
  return {mbps_between(topology_, gpus_[one], gpus_[other]),
          static_cast<int>(path_between(gpus_[one].location, gpus_[other].location).type)};
}

SetScore SetScorer::total(std::span<const GpuSet> sets) const {
  SetScore sum;
  for (std::size_t rank = 0; rank < sets.size(); ++rank)
    sum.add(score(problem_.ranks.of[rank], sets[rank]));
  return sum;
}

SetScore SetScorer::score(int group, const GpuSet& set) const {
  SetScore total;
  bool all_linked = true;
  for (std::size_t at = 0; at < set.size(); ++at) {
    const int gpu = set[at];
    const int cost = problem_.costs.row(group)[gpu];
    (problem_.distance_first ? total.distance : total.later_distance) += distance_part(cost);
    total.ties += tie_part(cost);
    if (package_[gpu] != package_[set.front()]) total.split = 1;
    bool is_new_node = true;
    for (const int earlier : std::span(set).first(at)) {
      const auto [mbps, path] = pair(gpu, earlier);
      total.minus_mbps -= mbps;
      total.paths += path;
      all_linked = all_linked && mbps > 0;
      is_new_node = is_new_node && numa_node_[earlier] != numa_node_[gpu];
    }
    if (is_new_node) ++total.numa_nodes;
  }
  if (!all_linked && (total.minus_mbps == 0 || !is_connected(set))) total.unlinked = 1;
  return total;
}

/// Moves the GPUs that the first one reaches to the front of the set.
bool SetScorer::is_connected(GpuSet set) const {
  auto unreached = set.begin() + 1;
  for (auto gpu = set.begin(); gpu != unreached; ++gpu)
    unreached =
        std::partition(unreached, set.end(), [&](int other) { return pair(*gpu, other).mbps > 0; });
  return unreached == set.end();
}

bool SetScorer::are_interchangeable(int one, int other) const {
  if (package_[one] != package_[other] || numa_node_[one] != numa_node_[other]) return false;
  for (int third = 0; third < std::ssize(package_); ++third) {
    if (third != one && third != other && pair(one, third) != pair(other, third)) return false;
  }
  for (int group = 0; group < problem_.costs.groups(); ++group) {
    if (problem_.costs.row(group)[one] != problem_.costs.row(group)[other]) return false;
  }
  return true;
}

}  // namespace rankfit
