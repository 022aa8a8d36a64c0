#include "core/launch/mpi_choice.hpp"

#include "core/launch/mpi_family.hpp"

namespace rankfit {
namespace {

bool can_start_open_mpi(std::string_view release, LauncherKind launcher,
                        const Environment& environment) {
  if (launcher == LauncherKind::hydra || launcher == LauncherKind::mvapich) return false;
  if (launcher != LauncherKind::open_mpi) return environment.contains("PMIX_RANK");
  // Version 5 replaced the launcher with PRRTE. Spectrum MPI, which counts from 10, has the old
  // one.
  constexpr std::string_view name = "Open MPI v";
  release.remove_prefix(std::min(name.size(), release.size()));
  const int major = parse_integer(release.substr(0, release.find('.'))).value_or(0);
  return (major >= 5 && major < 10) == environment.contains("PRTE_LAUNCHED");
}

bool can_start_mpich(std::string_view release, LauncherKind launcher,
                     const Environment& environment) {
  const auto is = [&](std::string_view name) { return release.find(name) != release.npos; };
  if (launcher == LauncherKind::open_mpi || launcher == LauncherKind::jsrun) return false;
  if (is("CRAY"))
    return environment.contains("PALS_APID") || environment.contains("PMI_CONTROL_PORT");
  if (launcher == LauncherKind::mvapich && is("MVAPICH")) return true;
  return environment.contains("PMI_FD") || environment.contains("PMI_PORT");
}

}  // namespace

bool can_start_mpi(std::string_view release, LauncherKind launcher,
                   const Environment& environment) {
  if (!starts_mpi(launcher)) return false;
  switch (mpi::family_of(release)) {
    case mpi::Family::open_mpi:
      return can_start_open_mpi(release, launcher, environment);
    case mpi::Family::mpich:
      return can_start_mpich(release, launcher, environment);
    case mpi::Family::unknown:
      break;
  }
  return false;
}

}  // namespace rankfit
