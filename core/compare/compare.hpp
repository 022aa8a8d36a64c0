#pragma once

// Which nodes of a fleet or a job fall short of the others.

#include <memory>
#include <rankfit/placement.hpp>
#include <span>

#include "core/compare/traits.hpp"

namespace rankfit {

struct ExaminedNode {
  std::string host;
  std::shared_ptr<const NodeTraits> traits;  ///< null if reading the node hung or crashed
  std::string failure;                       ///< then what happened
};

ExaminedNode examined(std::string host, const Topology& topology);

/// Files may be copies, or describe a model and not a host. Nodes with equal names then go by the
/// names of their files, or else by their whole paths.
void name_apart(std::span<ExaminedNode> nodes, std::span<const std::string> paths);

/// It names nodes by their indexes in `hosts`. So do its findings, in place of ranks.
struct Comparison {
  struct Kind {
    std::string models;
    std::vector<int> nodes;
  };

  std::vector<std::string> hosts;
  std::vector<Kind> kinds;        ///< the largest first
  std::vector<Finding> findings;  ///< warnings first
  std::string expected;           ///< the node that they were compared with, if not the majority

  [[nodiscard]] std::vector<std::string> hosts_of(std::span<const int> nodes) const;
  /// Those that a warning names, ascending.
  [[nodiscard]] std::vector<int> faulty_nodes() const;
  /// A number for each node, which is equal only for nodes that nothing tells apart.
  [[nodiscard]] std::vector<int> variants() const;
};

/// Compares each trait with that of `expected`, or else of the clear majority of the nodes that are
/// of the same kind and know it. It takes linear time.
Comparison compare_nodes(std::span<const ExaminedNode> nodes,
                         const ExaminedNode* expected = nullptr);

}  // namespace rankfit
