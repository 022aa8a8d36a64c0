#pragma once

#include <span>
#include <vector>

#include "core/node/pattern/pattern.hpp"

namespace rankfit {

/// The CPUs of the `counts[i]` ranks on each of `objects`, in that order, by PE=n and bind-to as
/// Open MPI 4 gives them; with neither, the ranks of an object split its cores evenly.
std::vector<CpuSet> bind_ranks(const Topology& topology, const CpuSet& pool, const Mapping& mapping,
                               Level level, std::span<const CpuSet> objects,
                               std::span<const int> counts);

}  // namespace rankfit
