#pragma once

#include <functional>

#include "core/options/defaults.hpp"
#include "core/pipeline.hpp"

namespace rankfit {

/// The defaults for a program that places itself. Ranks that keep their CPUs take only
/// those for GPUs and NICs.
Defaults defaults_of_program(const DefaultSources& defaults, RankSources& sources,
                             const Settings& given);

/// Collective: place() with the defaults. One that cannot apply on a node is dropped there, with a
/// finding.
Placement place_job(Communicator& job, RankSources& sources, const Settings& given,
                    const std::function<DefaultSources()>& read_defaults,
                    const LogCallback& log = {});

}  // namespace rankfit
