#include "api/mpi/place.hpp"

#include <rankfit/collectives.hpp>
#include <rankfit/live_topology.hpp>

#include "api/machine/chosen_vendor.hpp"
#include "api/site/place.hpp"
#include "backends/communicator/mpi/mpi_communicator.hpp"
#include "core/options/placement_options.hpp"

namespace rankfit {

Placement mpi::place_live(Communicator& job, const PlaceOptions& options) {
  const std::unique_ptr<TopologySource> machine = agree(job, live_topology);
  // The caller hands the ordinal to the GPU runtime, so the driver itself has to give it.
  const ChosenVendorDevices devices(DeviceDiscovery::driver, *machine, options.plan.gpus);
  return place_with_defaults(job, *machine, devices, options, settings_of(options.plan));
}

std::unique_ptr<Communicator> mpi_communicator(MPI_Comm comm) { return mpi::duplicate(comm); }

Placement place(MPI_Comm comm, const PlaceOptions& options) {
  return mpi::place_live(*mpi_communicator(comm), options);
}

}  // namespace rankfit
