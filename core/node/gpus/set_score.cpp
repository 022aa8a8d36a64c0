#include "core/node/gpus/set_score.hpp"

#include <algorithm>
#include <rankfit/paths.hpp>

#include "core/node/costs.hpp"
#include "core/node/gpus/gpu_tree.hpp"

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
    : problem_(problem), pairs_(gpus.size() * gpus.size()) {
  for (std::size_t one = 0; one < gpus.size(); ++one) {
    const Gpu& gpu = gpus[one];
    package_.push_back(package_of(topology, gpu));
    numa_node_.push_back(gpu.location.numa.value_or(-1));
    for (std::size_t other = 0; other < one; ++other) {
      pairs_[one * gpus.size() + other] = pairs_[other * gpus.size() + one] = {
          topology.link_mbps(gpu.id, gpus[other].id),
          static_cast<int>(path_between(gpu.location, gpus[other].location).type)};
    }
  }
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
      total.minus_mbps -= pair(gpu, earlier).mbps;
      total.paths += pair(gpu, earlier).path;
      all_linked = all_linked && pair(gpu, earlier).mbps > 0;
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
