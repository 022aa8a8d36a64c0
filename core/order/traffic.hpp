#pragma once

#include <concepts>
#include <cstdint>
#include <span>
#include <vector>

namespace rankfit::order {

/// The most pairs of ranks that a job's traffic may name.
inline constexpr std::size_t most_pairs = std::size_t{1} << 25;

/// Bytes between two ranks, in either direction.
struct Flow {
  int from = 0;
  int to = 0;
  std::int64_t bytes = 0;
};

struct Edge {
  int peer = 0;
  std::int64_t bytes = 0;

  bool operator==(const Edge&) const = default;
};

/// An undirected graph of ranks. Each pair is listed at both of its ends.
class Traffic {
 public:
  Traffic() = default;
  /// Adds up the flows of each pair, and drops those from a rank to itself. Throws an Error of
  /// kind input for a rank out of range, negative bytes, or a job past a limit.
  Traffic(int ranks, std::span<const Flow> flows);

  [[nodiscard]] int ranks() const { return static_cast<int>(first_.size()) - 1; }
  [[nodiscard]] std::size_t pairs() const { return edges_.size() / 2; }
  [[nodiscard]] std::int64_t total_bytes() const;
  [[nodiscard]] std::span<const Edge> edges(int rank) const {
    return {edges_.data() + first_[rank], edges_.data() + first_[rank + 1]};
  }

  /// Calls `visit(rank, peer, bytes)` once for each pair.
  template <class Visit>
  void for_each_pair(Visit visit) const {
    for (int rank = 0; rank < ranks(); ++rank) {
      for (const Edge& edge : edges(rank)) {
        if (rank < edge.peer) visit(rank, edge.peer, edge.bytes);
      }
    }
  }

  /// The traffic among `members`, numbered in their order. `index_of(rank)` gives that number, or
  /// -1 for another rank.
  template <std::invocable<int> IndexOf>
  [[nodiscard]] Traffic among(std::span<const int> members, IndexOf index_of) const {
    std::size_t most = 0;
    for (const int rank : members) most += edges(rank).size();
    Traffic part;
    part.first_.reserve(members.size() + 1);
    part.edges_.reserve(most);
    for (const int rank : members) {
      for (const Edge& edge : edges(rank)) {
        if (const int peer = index_of(edge.peer); peer >= 0)
          part.edges_.push_back({peer, edge.bytes});
      }
      part.end_rank();
    }
    return part;
  }
  /// The same, where `index` is scratch space with a -1 for each rank, and is left so.
  [[nodiscard]] Traffic among(std::span<const int> members, std::vector<int>& index) const;
  /// The traffic between groups of ranks.
  [[nodiscard]] Traffic between(std::span<const int> group_of, int groups) const;
  /// The pairs with at least `least` bytes, with their bytes divided by `unit` and rounded up.
  [[nodiscard]] Traffic reduced(std::int64_t least, std::int64_t unit) const;

  bool operator==(const Traffic&) const = default;

 private:
  void end_rank() { first_.push_back(static_cast<int>(edges_.size())); }

  std::vector<int> first_{0};
  std::vector<Edge> edges_;
};

}  // namespace rankfit::order
