#include <rankfit/rankfit.h>

#include <rankfit/mpi.hpp>

#include "bindings/c/place.hpp"
#include "api/machine/chosen_vendor.hpp"
#include "backends/communicator/mpi/fortran_handles.hpp"
#include "base/fail.hpp"

using namespace rankfit;

namespace {

void set_from_flags(c::Request& request, int flags) {
  request.require_gpu = (flags & RANKFIT_REQUIRE_GPU) != 0;
  const int cpu_flag = flags & ~RANKFIT_REQUIRE_GPU;
  if (cpu_flag == RANKFIT_DIVIDE_CPUS) {
    request.cpu_policy = CpuPolicy::divide;
  } else if (cpu_flag == RANKFIT_WIDEN_CPUS) {
    request.cpu_policy = CpuPolicy::widen;
  } else if (cpu_flag != 0) {
    refuse("the flags {} are unknown, or hold both CPU flags", flags);
  }
}

std::unique_ptr<DeviceSource> driver_devices(const TopologySource& machine,
                                             const c::Request& request) {
  return std::make_unique<ChosenVendorDevices>(DeviceDiscovery::driver, machine,
                                               request.run.placement.gpus);
}

}  // namespace

int rankfit_place_with(MPI_Comm comm, const rankfit_options* options,
                       rankfit_placement** placement) {
  return c::make_collectively(placement, [&] {
    return c::place_job(*mpi_communicator(comm), options, placement, driver_devices);
  });
}

int rankfit_place(MPI_Comm comm, int flags, rankfit_placement** placement) {
  RankfitOptions options;
  c::status_of(&options, [&] { set_from_flags(options.request, flags); });
  return rankfit_place_with(comm, &options, placement);
}

int rankfit_place_f(MPI_Fint comm, int flags, rankfit_placement** placement) {
  return rankfit_place(mpi::comm_from_fortran(comm), flags, placement);
}

int rankfit_place_with_f(MPI_Fint comm, const rankfit_options* options,
                         rankfit_placement** placement) {
  return rankfit_place_with(mpi::comm_from_fortran(comm), options, placement);
}
