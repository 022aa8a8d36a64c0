/* training_step NAME:SIZE:STRIDE:BYTES...
   Makes one training step's exchanges along each axis in turn, and prints the seconds that the
   slowest rank took. It is built with SimGrid's smpicc, whose clock is the simulated network's. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { micro_batches = 16, most_bytes = 1 << 28 };

struct Group {
  int size;
  int stride;
  int first; /* the rank of its first member */
  int own;   /* this rank's index in it */
};

static int member(struct Group group, int offset) {
  return group.first + (group.own + offset + group.size) % group.size * group.stride;
}

static void shift(char* buffer, int bytes, int to, int from) {
  MPI_Sendrecv(buffer, bytes, MPI_BYTE, to, 0, buffer + bytes, bytes, MPI_BYTE, from, 0,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

/* As in a ring all-reduce, each step waits for the one before. */
static void ring(struct Group group, char* buffer, int bytes) {
  const int steps = 2 * (group.size - 1);
  for (int step = 0; step < steps; ++step)
    shift(buffer, bytes / steps, member(group, 1), member(group, -1));
}

static void pipeline(struct Group group, char* buffer, int bytes) {
  const int next = group.own + 1 < group.size ? member(group, 1) : MPI_PROC_NULL;
  const int previous = group.own > 0 ? member(group, -1) : MPI_PROC_NULL;
  for (int batch = 0; batch < micro_batches; ++batch) {
    shift(buffer, bytes / micro_batches, next, previous);
    shift(buffer, bytes / micro_batches, previous, next);
  }
}

static void all_to_all(struct Group group, char* buffer, int bytes) {
  for (int offset = 1; offset < group.size; ++offset)
    shift(buffer, bytes / (group.size - 1), member(group, offset), member(group, -offset));
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  char* buffer = SMPI_SHARED_MALLOC(2L * most_bytes);
  MPI_Barrier(MPI_COMM_WORLD);
  const double start = MPI_Wtime();
  for (int axis = 1; axis < argc; ++axis) {
    char* rest = strchr(argv[axis], ':');
    struct Group group;
    group.size = (int)strtol(rest + 1, &rest, 10);
    group.stride = (int)strtol(rest + 1, &rest, 10);
    group.own = rank / group.stride % group.size;
    group.first = rank - group.own * group.stride;
    const int bytes = (int)strtol(rest + 1, NULL, 10);
    if (strncmp(argv[axis], "pp:", 3) == 0) {
      pipeline(group, buffer, bytes);
    } else if (strncmp(argv[axis], "ep:", 3) == 0) {
      all_to_all(group, buffer, bytes);
    } else {
      ring(group, buffer, bytes);
    }
  }
  double seconds = MPI_Wtime() - start;
  MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  if (rank == 0) printf("%.4f\n", seconds);
  SMPI_SHARED_FREE(buffer);
  MPI_Finalize();
}
