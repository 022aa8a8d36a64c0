#pragma once

#include <rankfit/detail/standard.hpp>
#ifdef RANKFIT_HAS_CXX20

#include <rankfit/communicator.hpp>
#include <rankfit/options.hpp>
#include <rankfit/placement.hpp>
#include <rankfit/sources.hpp>

namespace rankfit {

/// Collective: every rank returns its placement, or every rank throws the same CollectiveError.
/// Nothing is bound; apply() does that. Several threads may call it at once, each with its own
/// Communicator, if the sources allow that. All of rankfit's own sources do.
RANKFIT_API Placement place(Communicator& job, const TopologySource& machine,
                            const DeviceSource& devices, const PlaceOptions& options = {});

}  // namespace rankfit

#endif
