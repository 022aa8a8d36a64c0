#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/max_cardinality_matching.hpp>

#include "benchmarks/matcher/contenders.hpp"

namespace rankfit::benchmarks {
namespace {

constexpr int vacant = -1;

/// A GPU has one seat for each rank of an even load.
int seats_each(const Problem& problem) { return problem.ranks() / problem.gpus(); }

/// Gives the vacant seats to the ranks that have none.
Assignment completed(const Problem& problem, const std::vector<int>& rank_in_seat) {
  Assignment assignment(problem.ranks(), vacant);
  for (int seat = 0; seat < problem.ranks(); ++seat) {
    if (rank_in_seat[seat] != vacant) assignment[rank_in_seat[seat]] = seat / seats_each(problem);
  }
  int seat = 0;
  for (int& gpu : assignment) {
    if (gpu != vacant) continue;
    while (rank_in_seat[seat] != vacant) ++seat;
    gpu = seat++ / seats_each(problem);
  }
  return assignment;
}

/// Kuhn's search, which looks for a vacant seat before it displaces anyone, and forgets the seats
/// that it has visited only after a success.
class PathSearch {
 public:
  explicit PathSearch(const Problem& problem)
      : each_(seats_each(problem)),
        local_gpus_(problem.ranks()),
        rank_in_seat_(problem.ranks(), vacant),
        visited_(problem.ranks(), 0) {
    for (int rank = 0; rank < problem.ranks(); ++rank) {
      for (int gpu = 0; gpu < problem.gpus(); ++gpu) {
        if (problem.is_local(rank, gpu)) local_gpus_[rank].push_back(gpu);
      }
      if (place(rank)) ++search_;
    }
  }

  [[nodiscard]] const std::vector<int>& rank_in_seat() const { return rank_in_seat_; }

 private:
  template <class Available>
  bool take_seat(int rank, Available available) {
    for (const int gpu : local_gpus_[rank]) {
      for (int seat = gpu * each_; seat < (gpu + 1) * each_; ++seat) {
        if (!available(seat)) continue;
        rank_in_seat_[seat] = rank;
        return true;
      }
    }
    return false;
  }

  bool place(int rank) {
    return take_seat(rank, [&](int seat) { return rank_in_seat_[seat] == vacant; }) ||
           take_seat(rank, [&](int seat) {
             return std::exchange(visited_[seat], search_) != search_ && place(rank_in_seat_[seat]);
           });
  }

  int each_;
  std::vector<std::vector<int>> local_gpus_;
  std::vector<int> rank_in_seat_;
  std::vector<int> visited_;
  int search_ = 1;
};

}  // namespace

Assignment by_augmenting_paths(const Problem& problem) {
  return completed(problem, PathSearch(problem).rank_in_seat());
}

Assignment by_edmonds(const Problem& problem) {
  using SeatGraph = boost::adjacency_list<boost::vecS, boost::vecS, boost::undirectedS>;
  const int ranks = problem.ranks();
  const int each = seats_each(problem);
  SeatGraph graph(2 * problem.nodes_of_rank.size());
  for (int rank = 0; rank < ranks; ++rank) {
    for (int gpu = 0; gpu < problem.gpus(); ++gpu) {
      for (int seat = 0; seat < each && problem.is_local(rank, gpu); ++seat)
        add_edge(rank, ranks + gpu * each + seat, graph);
    }
  }
  std::vector<SeatGraph::vertex_descriptor> mate(num_vertices(graph));
  boost::edmonds_maximum_cardinality_matching(graph, mate.data());
  std::vector<int> rank_in_seat(ranks, vacant);
  for (int seat = 0; seat < ranks; ++seat) {
    if (mate[ranks + seat] != SeatGraph::null_vertex())
      rank_in_seat[seat] = static_cast<int>(mate[ranks + seat]);
  }
  return completed(problem, rank_in_seat);
}

}  // namespace rankfit::benchmarks
