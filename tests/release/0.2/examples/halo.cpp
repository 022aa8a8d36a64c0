#include <cstdio>
#include <rankfit/reorder.hpp>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm grid = rankfit::cart_create(MPI_COMM_WORLD, {2, 4}, {false, false});
  int was = 0;
  int is = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &was);
  MPI_Comm_rank(grid, &is);
  std::printf("process %d is rank %d\n", was, is);
  MPI_Comm_free(&grid);
  MPI_Finalize();
}
