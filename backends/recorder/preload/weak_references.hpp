#pragma once

namespace rankfit::recorder {

/// Some programs, mpi4py among them, refer weakly to the functions of MPI 4, and do without those
/// that are null. The loader has bound such references to this library, which defines them all.
/// This makes them null again where the program's MPI lacks the function.
void clear_weak_references_to_missing_functions();

}  // namespace rankfit::recorder
