// The presets under their installed names. They are in the main library, where programs that were
// written for version 0.1 find them.

#include <rankfit/testing/presets.hpp>

#include "backends/topology_source/preset/presets.hpp"

namespace rankfit::testing {

std::vector<std::string_view> preset_names() { return presets::preset_names(); }

Topology preset(std::string_view name) { return presets::preset(name); }

}  // namespace rankfit::testing
