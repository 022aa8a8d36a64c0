// Reports after MPI_Init, which needs the launcher's descriptors and might bind the rank again.
#include <mpi.h>

#include "tests/cli/run/launchers/probe_report.hpp"

int main(int argc, char** argv) {
  const std::string mask_at_start = rankfit::tests::kernel_mask();
  MPI_Init(&argc, &argv);
  int rank = 0;
  int size = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  const int status = rankfit::tests::report(rank, size, mask_at_start);
  MPI_Finalize();
  return status;
}
