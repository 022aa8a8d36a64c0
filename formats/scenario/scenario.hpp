#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "core/audit/scenario.hpp"

namespace rankfit {

/// Reads the machine that a scenario names.
using LoadMachine = std::function<Topology(const std::string& source)>;

/// Parses the format of docs/formats.md. A fault is an Error of kind input that names its place and
/// cause.
std::vector<ScenarioNode> parse_scenario(std::string_view text, const LoadMachine& load);

}  // namespace rankfit
