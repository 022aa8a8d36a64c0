#pragma once

// The library's entry points, with the defaults of the site and of RANKFIT_OPTIONS.

#include "api/site/defaults.hpp"
#include "core/pipeline.hpp"

namespace rankfit {

/// Collective: place() with the placement defaults of this process for the options that are not
/// among those `given`. The CPU policy stays the program's, and under `keep` only defaults for
/// GPUs and NICs apply. A default that cannot apply on a node is dropped there, with a finding.
Placement place_with_defaults(Communicator& job, const TopologySource& source,
                              const DeviceSource& devices, const PlaceOptions& options,
                              std::span<const OptionSetting> given);

/// The same for place_node().
NodeOutcome place_node_with_defaults(Communicator& node, const TopologySource& source,
                                     const DeviceSource& devices, const PlaceOptions& options,
                                     std::span<const OptionSetting> given);

}  // namespace rankfit
