#include <iostream>
#include <rankfit/collectives.hpp>
#include <rankfit/testing/cluster.hpp>

// The code under test. In production it gets *rankfit::mpi_communicator(MPI_COMM_WORLD).
void count_cells(rankfit::Communicator& job, int broken_rank) {
  const int cells = rankfit::agree(job, [&] {
    if (job.rank() == broken_rank) throw std::runtime_error("cannot open my mesh");
    return 100 + job.rank();
  });
  if (const auto all = rankfit::gather(job, cells)) {
    std::cout << "the last of " << all->size() << " ranks has " << all->back() << " cells\n";
  }
}

int main() {
  rankfit::testing::Cluster cluster({3, 2, 1});  // three nodes
  cluster.run([](rankfit::Communicator& job) {
    try {
      count_cells(job, 4);
    } catch (const rankfit::CollectiveError& error) {
      if (job.rank() == 0) std::cout << error.what() << '\n';
      count_cells(job, -1);
    }
  });
}
