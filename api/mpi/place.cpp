#include <rankfit/collectives.hpp>
#include <rankfit/mpi.hpp>

#include "api/place.hpp"
#include "backends/communicator/mpi/mpi_communicator.hpp"

namespace rankfit {

std::unique_ptr<Communicator> mpi_communicator(MPI_Comm comm) { return mpi::duplicate(comm); }

Placement place(MPI_Comm comm, const PlaceOptions& options) {
  const std::unique_ptr<Communicator> job = mpi_communicator(comm);
  return agree(*job, [&] {
    return api::place(*job, {Settings(options), api::GpuQuery::driver}, options.log).placement;
  });
}

}  // namespace rankfit
