#pragma once

#include <rankfit/topology.hpp>
#include <string>
#include <vector>

namespace rankfit::cli {

/// A summary, the NUMA nodes, the devices, and the matrix of paths between them.
std::string topo_table(const Topology& topology);

/// `format` is "json" or "yaml".
std::string topo_document(const Topology& topology, std::string_view format);

/// What the lists do not show: degraded links, other vendors' GPUs, and what the source lacks.
std::vector<std::string> topo_remarks(const Topology& topology);

}  // namespace rankfit::cli
