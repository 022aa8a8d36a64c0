#include <rankfit/rankfit.h>

#include <rankfit/mpi.hpp>

#include "api/place.hpp"
#include "backends/communicator/mpi/fortran_handles.hpp"
#include "base/fail.hpp"
#include "bindings/c/collective.hpp"
#include "bindings/c/placement.hpp"

using namespace rankfit;

namespace {

void set_from_flags(Settings& settings, int flags) {
  if ((flags & RANKFIT_REQUIRE_GPU) != 0) settings.set({"require-gpu", "true"});
  const int cpu_flag = flags & ~RANKFIT_REQUIRE_GPU;
  if (cpu_flag == RANKFIT_DIVIDE_CPUS || cpu_flag == RANKFIT_WIDEN_CPUS) {
    settings.set({"cpu-policy", cpu_flag == RANKFIT_DIVIDE_CPUS ? "divide" : "widen"});
  } else if (cpu_flag != 0) {
    refuse("the flags {} are unknown, or hold both CPU flags", flags);
  }
}

}  // namespace

int rankfit_place_with(MPI_Comm comm, const rankfit_options* options,
                       rankfit_placement** placement) {
  return c::make_collectively(placement, [&] {
    const std::unique_ptr<Communicator> job = mpi_communicator(comm);
    return c::on_all_ranks(*job, options, placement, [&](const api::Call& call) {
      return api::place(*job, {call.given, api::GpuQuery::driver});
    });
  });
}

int rankfit_place(MPI_Comm comm, int flags, rankfit_placement** placement) {
  RankfitOptions options;
  c::status_of(&options, [&] { set_from_flags(options.call.given, flags); });
  return rankfit_place_with(comm, &options, placement);
}

int rankfit_place_f(MPI_Fint comm, int flags, rankfit_placement** placement) {
  return rankfit_place(mpi::comm_from_fortran(comm), flags, placement);
}

int rankfit_place_with_f(MPI_Fint comm, const rankfit_options* options,
                         rankfit_placement** placement) {
  return rankfit_place_with(mpi::comm_from_fortran(comm), options, placement);
}
