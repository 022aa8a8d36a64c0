#pragma once

#include <rankfit/testing/cluster.hpp>
#include <span>

#include "core/audit/scenario.hpp"

namespace rankfit::api {

/// Runs place() on every rank of the scenario, in one process and with this process's defaults.
/// Ranks are numbered node by node.
Plan simulate(std::span<const ScenarioNode> nodes, const Settings& given,
              testing::ClusterOptions cluster = {});

}  // namespace rankfit::api
