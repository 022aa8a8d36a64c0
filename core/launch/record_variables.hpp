#pragma once

// The variables by which `rankfit record` instructs the libraries that it puts into a program.

namespace rankfit::record_variables {

/// The file to write.
inline constexpr const char* output = "RANKFIT_RECORD_OUTPUT";
/// The folder in which the ranks hand in their counts. The launcher's first rank makes it before
/// the program starts. Whichever of its processes then removes it gives the job's warnings.
inline constexpr const char* parts = "RANKFIT_RECORD_PARTS";
/// Only the launcher's first rank has this, with its process id.
inline constexpr const char* first_process = "RANKFIT_RECORD_FIRST_PROCESS";

}  // namespace rankfit::record_variables
