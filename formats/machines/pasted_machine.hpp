#pragma once

#include <optional>
#include <rankfit/topology.hpp>
#include <string_view>

namespace rankfit {

/// The machine of a text that holds the output of `nvidia-smi topo -m`, and perhaps of `lscpu`;
/// nothing if it has no such table. What is cut off or contradictory is an Error of kind input.
std::optional<MachineFacts> read_pasted_machine(std::string_view text);

}  // namespace rankfit
