#pragma once

#include <rankfit/topology.hpp>
#include <string>

#include "formats/documents/topo_document.hpp"

namespace rankfit::cli {

/// A summary, the NUMA nodes, the devices, and the matrix of paths between them.
std::string topo_table(const Topology& topology);

}  // namespace rankfit::cli
