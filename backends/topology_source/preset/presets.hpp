#pragma once

#include <rankfit/topology.hpp>
#include <string_view>
#include <vector>

namespace rankfit::presets {

std::vector<std::string_view> preset_names();

/// A machine modelled on what its operator publishes; UUIDs and bridge addresses are made up.
/// An unknown name is an Error of kind input that lists the known ones.
Topology preset(std::string_view name);

}  // namespace rankfit::presets
