#pragma once

#include "backends/communicator/socket/local_communicator.hpp"
#include "cli/run/request.hpp"
#include "core/launch/launcher.hpp"

namespace rankfit::cli {

/// Who this process is to meet. What neither the launcher nor the user says is an Error, never a
/// guess. Without a launcher, the job is the children of `parent_pid`.
Appointment make_appointment(const Launcher& launcher, const LauncherOverrides& overrides,
                             int parent_pid);

}  // namespace rankfit::cli
