#pragma once

#include <memory>
#include <rankfit/sources.hpp>

#include "api/run/request.hpp"
#include "core/launch/nesting.hpp"

namespace rankfit {

struct RunSources {
  std::unique_ptr<TopologySource> machine;
  std::unique_ptr<DeviceSource> devices;  ///< may refer to `machine` and to the request
};

/// This process on the `live` machine, which must outlive the result, kept inside the CPUs that an
/// outer run gave it. With the request's `topology`, a process that holds all of that machine
/// instead.
RunSources run_sources(const RunRequest& request, const TopologySource& live,
                       const PlacedProcess& own, const Environment& inherited);

}  // namespace rankfit
