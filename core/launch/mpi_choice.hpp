#pragma once

#include "core/launch/launcher.hpp"

namespace rankfit {

/// Whether the MPI library of this release finds what it needs of the launcher to join the ranks.
/// That has to be known beforehand, because a library that does not may end the job in MPI_Init.
bool can_start_mpi(std::string_view release, LauncherKind launcher, const Environment& environment);

}  // namespace rankfit
