#pragma once

#include <mpi.h>

#include <array>
#include <rankfit/error.hpp>
#include <string>

#include "core/launch/mpi_family.hpp"

namespace rankfit::mpi {

inline void check(int code, const char* function) {
  if (code == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING + 1> text{};
  int length = 0;
  MPI_Error_string(code, text.data(), &length);
  throw Error(ErrorKind::transport, std::string(function) + " failed: " + text.data(), code);
}

#if defined(OPEN_MPI)
inline constexpr Family built_for = Family::open_mpi;
#elif defined(MPICH_VERSION)
inline constexpr Family built_for = Family::mpich;
#else
inline constexpr Family built_for = Family::unknown;
#endif

/// The release of the library that answers this process's MPI calls. MPI need not be running.
inline std::string loaded_release() {
  // The library may be another than the header's, and MPICH's texts are the longest.
  std::string text(MPI_MAX_LIBRARY_VERSION_STRING + 8192, '\0');
  int length = 0;
  MPI_Get_library_version(text.data(), &length);
  return release_in(text.substr(0, text.find('\0')));
}

/// Whether the program brought an MPI that would not understand this build's handles.
inline bool is_foreign() {
  const Family loaded = family_of(loaded_release());
  return loaded != built_for && loaded != Family::unknown && built_for != Family::unknown;
}

/// Whether calls with handles may be made: the MPI is this build's, MPI_Init has been called, and
/// MPI_Finalize has not.
inline bool is_running() {
  if (is_foreign()) return false;
  int initialized = 0;
  int finalized = 0;
  MPI_Initialized(&initialized);
  MPI_Finalized(&finalized);
  return initialized != 0 && finalized == 0;
}

/// Whether the program may be one that uses only MPI Sessions: MPI_Init has not been called.
inline bool may_use_sessions() {
  int initialized = 0;
  MPI_Initialized(&initialized);
  return initialized == 0 && !is_foreign();
}

}  // namespace rankfit::mpi
