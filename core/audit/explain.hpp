#pragma once

#include "core/audit/checks.hpp"

namespace rankfit {

/// A node's request, and what was decided for it.
struct DecidedNode {
  explicit DecidedNode(NodeRequest asked) : request(std::move(asked)), decision(decide(request)) {}

  [[nodiscard]] Stage stage() const;
  [[nodiscard]] Faults faults() const;

  NodeRequest request;
  Decision decision;
};

/// The findings of each node of one job, with advice that was tried on all of them.
std::vector<std::vector<Finding>> explain(std::span<const DecidedNode> nodes);

/// The placements and findings of a job's only node.
Plan explained_plan(DecidedNode node);

}  // namespace rankfit
