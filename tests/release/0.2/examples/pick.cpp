#include <cstdio>
#include <rankfit/mpi.hpp>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const rankfit::Placement mine = rankfit::place(MPI_COMM_WORLD);
  for (const rankfit::PlacedGpu& gpu : mine.gpus) {
    // A GPU program calls cudaSetDevice(gpu.ordinal) here.
    std::printf("rank %d: GPU %s, ordinal %d, %s\n", mine.rank, to_string(gpu.id).c_str(),
                gpu.ordinal, std::string(to_string(gpu.distance)).c_str());
  }
  for (const rankfit::Finding& finding : mine.findings) {
    std::printf("rank %d: %s: %s\n", mine.rank, finding.code.c_str(), finding.message.c_str());
  }
  MPI_Finalize();
}
