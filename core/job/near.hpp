#pragma once

#include <string_view>

#include "core/job/workers.hpp"

namespace rankfit {

/// Plans one rank for each GPU of the node, and returns the rank that has `gpu`. Workers that ask
/// for different GPUs therefore get different cores, whatever each of them sees. `gpu` is an
/// ordinal, a UUID or its start, or an id. The result has one rank and its findings.
///
/// In a cpuset, the GPUs that count are those of the job: all that the process sees, unless it
/// `may_have_hidden_gpus`.
Plan plan_near(RankSources& sources, std::string_view gpu, const PlaceOptions& options,
               bool may_have_hidden_gpus = true);

}  // namespace rankfit
