#pragma once

// This header needs no MPI, so that the command can choose among helpers with it.

#include <string>
#include <string_view>

#include "base/text.hpp"

namespace rankfit::mpi {

/// Libraries of one family have the same kind of handles, and expect the same of a launcher.
enum class Family { open_mpi, mpich, unknown };

/// The first clause of what MPI_Get_library_version gives, which names the release. The whole text
/// runs on for many lines in some libraries.
inline std::string release_in(std::string_view version) {
  std::string release;
  for (const char letter : trim(version.substr(0, version.find_first_of(",\n")))) {
    const bool blank = letter == ' ' || letter == '\t';
    if (!blank || !release.ends_with(' ')) release += blank ? ' ' : letter;
  }
  return release;
}

inline Family family_of(std::string_view release) {
  if (release.starts_with("Open MPI")) return Family::open_mpi;
  for (const std::string_view name : {"MPICH", "MVAPICH", "Intel(R) MPI"}) {
    if (release.find(name) != release.npos) return Family::mpich;
  }
  return Family::unknown;
}

}  // namespace rankfit::mpi
