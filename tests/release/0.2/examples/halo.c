#include <rankfit/reorder.h>
#include <stdio.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const int dims[] = {2, 4};
  const int periods[] = {0, 0};
  MPI_Comm grid;
  char message[RANKFIT_MESSAGE_SIZE];
  const int status = rankfit_cart_create(MPI_COMM_WORLD, 2, dims, periods, NULL, 0, &grid, message);
  if (status == RANKFIT_SUCCESS) {
    int was = 0;
    int is = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &was);
    MPI_Comm_rank(grid, &is);
    printf("process %d is rank %d\n", was, is);
    MPI_Comm_free(&grid);
  } else {
    fprintf(stderr, "error %d: %s\n", status, message);
  }
  MPI_Finalize();
  return status != RANKFIT_SUCCESS;
}
