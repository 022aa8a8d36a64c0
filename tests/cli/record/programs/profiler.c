/* A user's own PMPI tool. */
#include <mpi.h>
#include <stdio.h>

int MPI_Sendrecv(const void* out, int count, MPI_Datatype type, int peer, int tag, void* in,
                 int in_count, MPI_Datatype in_type, int source, int in_tag, MPI_Comm comm,
                 MPI_Status* status) {
  puts("profiled");
  return PMPI_Sendrecv(out, count, type, peer, tag, in, in_count, in_type, source, in_tag, comm,
                       status);
}
