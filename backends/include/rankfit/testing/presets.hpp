#pragma once

#include <rankfit/detail/standard.hpp>
#ifdef RANKFIT_HAS_CXX20

#include <rankfit/topology.hpp>
#include <string_view>
#include <vector>

namespace rankfit::testing {

RANKFIT_API std::vector<std::string_view> preset_names();

/// A machine modelled on what its operator publishes; UUIDs and bridge addresses are made up.
/// An unknown name is an Error of kind input that lists the known ones.
RANKFIT_API Topology preset(std::string_view name);

}  // namespace rankfit::testing

#endif
