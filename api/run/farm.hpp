#pragma once

#include "api/run/run.hpp"

namespace rankfit {

/// decide_run() for a request with `farm_slots`. Every task makes the same plan by itself.
RunDecision decide_in_farm(const RunRequest& given, const TopologySource& live,
                           const Defaults& defaults, const Environment& inherited);

}  // namespace rankfit
