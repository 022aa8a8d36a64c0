#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/max_cardinality_matching.hpp>

#include "benchmarks/matcher/contenders.hpp"

namespace rankfit::benchmarks {
namespace {

constexpr int vacant = -1;

int slots_each(const Problem& problem) { return problem.ranks() / problem.gpus(); }

/// Gives the vacant slots to the ranks that have none.
Assignment completed(const Problem& problem, const std::vector<int>& rank_in_slot) {
  Assignment assignment(problem.ranks(), vacant);
  for (int slot = 0; slot < problem.ranks(); ++slot) {
    if (rank_in_slot[slot] != vacant) assignment[rank_in_slot[slot]] = slot / slots_each(problem);
  }
  int slot = 0;
  for (int& gpu : assignment) {
    if (gpu != vacant) continue;
    while (rank_in_slot[slot] != vacant) ++slot;
    gpu = slot++ / slots_each(problem);
  }
  return assignment;
}

/// Kuhn's search, which looks for a vacant slot before it displaces anyone, and forgets the slots
/// that it has visited only after a success.
class PathSearch {
 public:
  explicit PathSearch(const Problem& problem)
      : each_(slots_each(problem)),
        local_gpus_(problem.ranks()),
        rank_in_slot_(problem.ranks(), vacant),
        visited_(problem.ranks(), 0) {
    for (int rank = 0; rank < problem.ranks(); ++rank) {
      for (int gpu = 0; gpu < problem.gpus(); ++gpu) {
        if (problem.is_local(rank, gpu)) local_gpus_[rank].push_back(gpu);
      }
      if (seat(rank)) ++search_;
    }
  }

  [[nodiscard]] const std::vector<int>& rank_in_slot() const { return rank_in_slot_; }

 private:
  template <class Available>
  bool take_slot(int rank, Available available) {
    for (const int gpu : local_gpus_[rank]) {
      for (int slot = gpu * each_; slot < (gpu + 1) * each_; ++slot) {
        if (!available(slot)) continue;
        rank_in_slot_[slot] = rank;
        return true;
      }
    }
    return false;
  }

  bool seat(int rank) {
    return take_slot(rank, [&](int slot) { return rank_in_slot_[slot] == vacant; }) ||
           take_slot(rank, [&](int slot) {
             return std::exchange(visited_[slot], search_) != search_ && seat(rank_in_slot_[slot]);
           });
  }

  int each_;
  std::vector<std::vector<int>> local_gpus_;
  std::vector<int> rank_in_slot_;
  std::vector<int> visited_;
  int search_ = 1;
};

}  // namespace

Assignment by_augmenting_paths(const Problem& problem) {
  return completed(problem, PathSearch(problem).rank_in_slot());
}

Assignment by_edmonds(const Problem& problem) {
  using SlotGraph = boost::adjacency_list<boost::vecS, boost::vecS, boost::undirectedS>;
  const int ranks = problem.ranks();
  const int each = slots_each(problem);
  SlotGraph graph(2 * problem.nodes_of_rank.size());
  for (int rank = 0; rank < ranks; ++rank) {
    for (int gpu = 0; gpu < problem.gpus(); ++gpu) {
      for (int slot = 0; slot < each && problem.is_local(rank, gpu); ++slot)
        add_edge(rank, ranks + gpu * each + slot, graph);
    }
  }
  std::vector<SlotGraph::vertex_descriptor> mate(num_vertices(graph));
  boost::edmonds_maximum_cardinality_matching(graph, mate.data());
  std::vector<int> rank_in_slot(ranks, vacant);
  for (int slot = 0; slot < ranks; ++slot) {
    if (mate[ranks + slot] != SlotGraph::null_vertex())
      rank_in_slot[slot] = static_cast<int>(mate[ranks + slot]);
  }
  return completed(problem, rank_in_slot);
}

}  // namespace rankfit::benchmarks
