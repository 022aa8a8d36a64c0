// bench_halo mpi|rankfit open|periodic STEPS FACE_BYTES: exchanges faces on the 3-D grid that
// MPI_Dims_create gives, and prints the seconds that the steps took.

#include <array>
#include <cstdio>
#include <rankfit/reorder.hpp>
#include <string>
#include <vector>

namespace {

void exchange_faces(MPI_Comm cart, int steps, int face_bytes) {
  const std::vector<char> sent(face_bytes, 1);
  std::array<std::vector<char>, 6> received;
  for (std::vector<char>& face : received) face.resize(face_bytes);
  for (int step = 0; step < steps; ++step) {
    std::array<MPI_Request, 12> requests{};
    for (int face = 0; face < 6; ++face) {
      int from = 0;
      int to = 0;
      MPI_Cart_shift(cart, face / 2, face % 2 == 0 ? 1 : -1, &from, &to);
      MPI_Irecv(received[face].data(), face_bytes, MPI_CHAR, from, face, cart, &requests[face]);
      MPI_Isend(sent.data(), face_bytes, MPI_CHAR, to, face, cart, &requests[6 + face]);
    }
    MPI_Waitall(requests.size(), requests.data(), MPI_STATUSES_IGNORE);
  }
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() != 4) return 2;
  MPI_Init(&argc, &argv);
  int size = 0;
  int rank = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  std::vector<int> dims(3, 0);
  MPI_Dims_create(size, 3, dims.data());
  const std::vector<int> periods(3, words[1] == "periodic" ? 1 : 0);

  MPI_Comm cart = MPI_COMM_NULL;
  if (words[0] == "rankfit") {
    cart = rankfit::cart_create(MPI_COMM_WORLD, dims, periods);
  } else {
    MPI_Cart_create(MPI_COMM_WORLD, 3, dims.data(), periods.data(), /*reorder=*/1, &cart);
  }
  const int face_bytes = std::stoi(words[3]);
  exchange_faces(cart, 1, face_bytes);  // opens the connections
  MPI_Barrier(cart);
  const double start = MPI_Wtime();
  exchange_faces(cart, std::stoi(words[2]), face_bytes);
  MPI_Barrier(cart);
  if (rank == 0) std::printf("%.2f\n", MPI_Wtime() - start);
  MPI_Comm_free(&cart);
  MPI_Finalize();
}
