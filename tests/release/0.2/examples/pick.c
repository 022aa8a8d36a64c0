#include <rankfit/rankfit.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  rankfit_placement* mine = NULL;
  const int status = rankfit_place(MPI_COMM_WORLD, RANKFIT_REQUIRE_GPU, &mine);
  if (status == RANKFIT_SUCCESS) {
    printf("rank %d: GPU %s, ordinal %d, %s\n", rank, rankfit_gpu_id(mine, 0),
           rankfit_gpu_ordinal(mine, 0), rankfit_gpu_distance(mine, 0));
  } else if (rank == 0) {
    fprintf(stderr, "error %d: %s\n", status, rankfit_error_message(mine));
  }
  rankfit_free(mine);
  MPI_Finalize();
  return status != RANKFIT_SUCCESS;
}
