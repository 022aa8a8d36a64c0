#pragma once

#include <rankfit/options.hpp>
#include <rankfit/testing/cluster.hpp>
#include <span>

#include "api/scenario/scenario.hpp"

namespace rankfit {

/// Runs place() on every rank of the scenario, in one process. Ranks are numbered node by node.
Plan simulate(std::span<const ScenarioNode> nodes, const PlaceOptions& options,
              testing::ClusterOptions cluster = {});

}  // namespace rankfit
