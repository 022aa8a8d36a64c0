#pragma once

#include <rankfit/communicator.hpp>
#include <rankfit/options.hpp>
#include <rankfit/placement.hpp>
#include <rankfit/sources.hpp>

namespace rankfit {

/// Collective: every rank returns its placement, or every rank throws the same CollectiveError.
/// Nothing is bound; apply() does that.
RANKFIT_API Placement place(Communicator& job, const TopologySource& machine,
                            const DeviceSource& devices, const PlaceOptions& options = {});

}  // namespace rankfit
