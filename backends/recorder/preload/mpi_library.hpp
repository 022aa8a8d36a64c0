#pragma once

namespace rankfit::recorder {

/// Whether the process has an MPI library. One that was opened with RTLD_LOCAL, as a Python module
/// does, is made global, so that this library and the recorder find its functions.
bool expose_mpi_library();

/// The function that the program would have called without this library. If there is none, the
/// process ends as the dynamic loader would have ended it.
void* next_definition(const char* name);

}  // namespace rankfit::recorder
