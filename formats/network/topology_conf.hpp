#pragma once

#include <string_view>

#include "core/order/network.hpp"

namespace rankfit::order {

/// Reads Slurm's topology.conf, of switches or of blocks, or what `scontrol show topology` prints.
/// Of several switches above a switch or a host, the first named counts.
Network parse_topology_conf(std::string_view text);

}  // namespace rankfit::order
