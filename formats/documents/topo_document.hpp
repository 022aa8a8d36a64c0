#pragma once

#include <rankfit/topology.hpp>
#include <string>
#include <vector>

namespace rankfit {

/// `format` is "json" or "yaml".
std::string topo_document(const Topology& topology, std::string_view format);

/// What the lists do not show: degraded links, devices that are left out, and what the source
/// lacks.
std::vector<std::string> topo_remarks(const Topology& topology);

}  // namespace rankfit
