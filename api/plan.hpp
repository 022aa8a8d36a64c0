#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "api/process.hpp"
#include "core/job/planned_job.hpp"
#include "formats/hosts/hostfile.hpp"

namespace rankfit::api {

/// Plans a job, or the coupled `programs`, on the hosts that `given` names. Those that name no
/// machine of their own are like `machine`, by default the one that `given` names.
PlannedJob plan(const Settings& given, std::optional<int> ranks,
                const std::vector<Program>& programs = {},
                const std::optional<Topology>& machine = {});

/// The same on these hosts. `are_named` says that their names are real.
PlannedJob plan_on(std::vector<HostEntry> hosts, bool are_named, std::optional<int> ranks,
                   const Settings& given, const std::vector<Program>& programs = {},
                   const std::optional<Topology>& machine = {});

/// Plans workers of this process: they get its CPUs, and the GPUs that it sees under its ordinals.
PlannedJob plan_workers(const Call& call, std::optional<int> count);

/// For a worker whose GPU is already chosen.
PlacedRank place_near(const Call& call, std::string_view gpu);

}  // namespace rankfit::api
