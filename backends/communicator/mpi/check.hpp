#pragma once

#include <mpi.h>

#include <array>
#include <rankfit/error.hpp>
#include <string>

namespace rankfit::mpi {

inline void check(int code, const char* function) {
  if (code == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING + 1> text{};
  int length = 0;
  MPI_Error_string(code, text.data(), &length);
  throw Error(ErrorKind::transport, std::string(function) + " failed: " + text.data(), code);
}

/// Whether MPI_Init has been called and MPI_Finalize has not.
inline bool is_running() {
  int initialized = 0;
  int finalized = 0;
  MPI_Initialized(&initialized);
  MPI_Finalized(&finalized);
  return initialized != 0 && finalized == 0;
}

}  // namespace rankfit::mpi
