#pragma once

// One process of a job says why there will be no file: the one that removes the folder of the
// parts. It does so as it starts MPI or, if no process has, as the first rank exits.

namespace rankfit::recorder {

/// Whether this process is now the one that warns.
bool claim_warnings();

/// While this is on, the process warns if it exits.
void expect_finalize(bool is_expected);

}  // namespace rankfit::recorder
