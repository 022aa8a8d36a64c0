#include <rankfit/collectives.hpp>
#include <rankfit/mpi.hpp>

#include "api/mpi/renumber.hpp"
#include "backends/communicator/mpi/check.hpp"

namespace rankfit {

MPI_Comm api::renumber(MPI_Comm comm, Communicator& job, RankTraffic traffic,
                       const OrderOptions& options, NewRank* outcome) {
  if (auto* const neighbours = std::get_if<std::vector<Neighbour>>(&traffic))
    std::erase_if(*neighbours, [](const Neighbour& peer) { return peer.rank == MPI_PROC_NULL; });
  // The same query as in place(MPI_Comm), so that both give a rank the same GPU.
  const NewRank chosen = new_rank(job, traffic, options, GpuQuery::driver);
  MPI_Comm renumbered = MPI_COMM_NULL;
  agree(job,
        [&] { mpi::check(MPI_Comm_split(comm, 0, chosen.rank, &renumbered), "MPI_Comm_split"); });
  if (outcome != nullptr) *outcome = chosen;

  auto* const grid = std::get_if<CartesianGrid>(&traffic);
  if (grid == nullptr) return renumbered;
  grid->periods.resize(grid->dims.size(), 0);
  for (int& wraps : grid->periods) wraps = wraps != 0 ? 1 : 0;
  MPI_Comm cart = MPI_COMM_NULL;
  const int code = MPI_Cart_create(renumbered, static_cast<int>(grid->dims.size()),
                                   grid->dims.data(), grid->periods.data(), /*reorder=*/0, &cart);
  MPI_Comm_free(&renumbered);
  agree(job, [&] { mpi::check(code, "MPI_Cart_create"); });
  return cart;
}

MPI_Comm reorder(MPI_Comm comm, const std::vector<Neighbour>& neighbours,
                 const OrderOptions& options, NewRank* outcome) {
  return api::renumber(comm, *mpi_communicator(comm), neighbours, options, outcome);
}

MPI_Comm cart_create(MPI_Comm comm, const std::vector<int>& dims, const std::vector<int>& periods,
                     const OrderOptions& options, NewRank* outcome) {
  return api::renumber(comm, *mpi_communicator(comm), api::CartesianGrid{dims, periods}, options,
                       outcome);
}

}  // namespace rankfit
