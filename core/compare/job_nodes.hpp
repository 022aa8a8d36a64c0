#pragma once

// How the nodes of a running job bring what they have to its first rank.

#include <functional>
#include <rankfit/communicator.hpp>

#include "core/compare/compare.hpp"

namespace rankfit {

struct JobNodes {
  /// Only on rank 0, in the order of the nodes' first ranks.
  std::optional<std::vector<ExaminedNode>> nodes;
  bool own_driver_hangs = false;
};

/// Collective. The first rank of each node examines it. With `even_one` false, a job on one node
/// examines nothing.
JobNodes examine_job(Communicator& job, const std::function<ExaminedNode()>& examine,
                     bool even_one);

/// A node as one block, such as ranks without a Communicator send.
std::string to_bytes(const ExaminedNode& node);
/// Unless each node has sent only one answer, those with the same host name count as one.
std::vector<ExaminedNode> examined_nodes_from(std::span<const std::string> answers,
                                              bool one_for_each_node);

}  // namespace rankfit
