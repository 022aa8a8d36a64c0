#include "backends/mpi/place.hpp"

#include <rankfit/collectives.hpp>
#include <rankfit/live_devices.hpp>
#include <rankfit/live_topology.hpp>
#include <rankfit/place.hpp>

namespace rankfit {

Placement mpi::place_live(Communicator& job, const PlaceOptions& options) {
  // The caller hands the ordinal to the GPU runtime, so the driver itself has to give it.
  const auto [machine, devices] =
      agree(job, [] { return std::pair(live_topology(), live_devices(DeviceDiscovery::driver)); });
  return place(job, *machine, *devices, options);
}

Placement place(MPI_Comm comm, const PlaceOptions& options) {
  return mpi::place_live(*mpi_communicator(comm), options);
}

}  // namespace rankfit
