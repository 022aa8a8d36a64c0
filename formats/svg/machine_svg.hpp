#pragma once

#include <rankfit/placement.hpp>
#include <span>
#include <string>

namespace rankfit {

struct DrawingMarks {
  CpuSet reserved;                    ///< the cores of these CPUs are crossed out
  std::span<const Finding> findings;  ///< what the ranks with warnings hold is framed in red
};

/// A drawing of the sockets, NUMA nodes, cores, switches, GPUs and NICs. With `ranks`, what each
/// rank of the first one's host holds has that rank's colour, and a legend follows.
std::string machine_svg(const Topology& topology, std::span<const Placement> ranks = {},
                        const DrawingMarks& marks = {});

}  // namespace rankfit
