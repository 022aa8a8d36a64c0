#pragma once

// Nodes take the place of ranks here. Those past the job's own stand for hosts that are left out.

#include <span>
#include <vector>

#include "core/order/annealing.hpp"
#include "core/order/nodes/node_traffic.hpp"

namespace rankfit::order {

/// The groups of nodes that are to stay inside a domain.
class KeptGroups {
 public:
  /// `domains` is the first level of the tree. Groups that no domain can hold are dropped.
  KeptGroups(std::vector<NodeGroup> groups, const Level& domains);

  [[nodiscard]] std::span<const NodeGroup> all() const { return groups_; }
  /// The indexes of a node's groups, largest first.
  [[nodiscard]] std::span<const int> of(int node) const { return groups_of_[node]; }
  [[nodiscard]] bool is_split(int group, std::span<const int> position_of) const;
  /// Counted in groups of ranks.
  [[nodiscard]] int count_split(const Arrangement& node_at) const;

  /// An arrangement like `wanted` with few split groups. It has the fewest possible where the
  /// groups of each axis tile the nodes, and those of different axes nest.
  [[nodiscard]] Arrangement packed(const Arrangement& wanted) const;

 private:
  const Level& domains_;
  std::vector<NodeGroup> groups_;  // largest first
  std::vector<std::vector<int>> groups_of_;
};

/// Simulated annealing that moves a group that is inside a domain as a whole, and never splits more
/// groups than there were. Temperatures are in units of cost. The result may be worse than the
/// start.
void anneal_groups(const Traffic& traffic, Levels levels, const KeptGroups& kept, Schedule schedule,
                   Random& random, Arrangement& node_at);

}  // namespace rankfit::order
