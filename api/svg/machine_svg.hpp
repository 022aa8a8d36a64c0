#pragma once

#include <rankfit/placement.hpp>
#include <span>
#include <string>

namespace rankfit {

/// A drawing of the sockets, NUMA nodes, cores, switches, GPUs and NICs. With `ranks`, what each
/// rank of the first one's host holds has that rank's colour, and a legend follows.
std::string machine_svg(const Topology& topology, std::span<const Placement> ranks = {});

}  // namespace rankfit
