/* Each rank sends a megabyte to the one half the job away, which is the worst order for two nodes.
   With an argument, it exits with that status, and without MPI_Finalize if the status is 0. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char** argv) {
  enum { bytes = 1000000 };
  static char out[bytes], in[bytes];
  int self, size;
  char name[32];
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &self);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  const int peer = (self + size / 2) % size;
  out[0] = (char)self;
  MPI_Sendrecv(out, bytes, MPI_CHAR, peer, 0, in, bytes, MPI_CHAR, MPI_ANY_SOURCE, 0,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  printf("rank %d heard from %d\n", self, in[0]);
  snprintf(name, sizeof name, "sent.%d", self);
  FILE* const log_file = fopen(name, "w");
  fprintf(log_file, "%d %d %d\n", self, peer, bytes);
  fclose(log_file);
  const int status = argc > 1 ? atoi(argv[1]) : 0;
  /* The file must not follow the program into another folder. */
  if (chdir("/") != 0 || argc == 1 || status != 0) MPI_Finalize();
  return status;
}
