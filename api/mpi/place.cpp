#include <rankfit/collectives.hpp>
#include <rankfit/live_topology.hpp>
#include <rankfit/mpi.hpp>

#include "api/machine/chosen_vendor.hpp"
#include "api/site/place.hpp"
#include "backends/communicator/mpi/mpi_communicator.hpp"
#include "core/options/placement_options.hpp"

namespace rankfit {

std::unique_ptr<Communicator> mpi_communicator(MPI_Comm comm) { return mpi::duplicate(comm); }

Placement place(MPI_Comm comm, const PlaceOptions& options) {
  const std::unique_ptr<Communicator> job = mpi_communicator(comm);
  const std::unique_ptr<TopologySource> machine = agree(*job, live_topology);
  // The caller hands the ordinal to the GPU runtime, so the driver itself has to give it.
  const ChosenVendorDevices devices(DeviceDiscovery::driver, *machine, options.plan.gpus);
  return place_with_defaults(*job, *machine, devices, options, settings_of(options.plan));
}

}  // namespace rankfit
