#include <rankfit/collectives.hpp>
#include <rankfit/mpi.hpp>

#include "api/mpi/reorder_comm.hpp"
#include "api/order/live_order.hpp"
#include "backends/communicator/mpi/check.hpp"

namespace rankfit {
namespace {

MPI_Comm with_new_ranks(MPI_Comm comm, Communicator& job, const NewRank& chosen, NewRank* outcome) {
  MPI_Comm renumbered = MPI_COMM_NULL;
  agree(job,
        [&] { mpi::check(MPI_Comm_split(comm, 0, chosen.rank, &renumbered), "MPI_Comm_split"); });
  if (outcome != nullptr) *outcome = chosen;
  return renumbered;
}

}  // namespace

MPI_Comm mpi::reorder_comm(MPI_Comm comm, Communicator& job, std::vector<Neighbour> neighbours,
                           const OrderOptions& options, NewRank* outcome) {
  std::erase_if(neighbours, [](const Neighbour& peer) { return peer.rank == MPI_PROC_NULL; });
  return with_new_ranks(comm, job, order::new_rank_live(job, neighbours, options), outcome);
}

MPI_Comm mpi::cart_comm(MPI_Comm comm, Communicator& job, const std::vector<int>& dims,
                        std::vector<int> periods, const OrderOptions& options, NewRank* outcome) {
  MPI_Comm renumbered =
      with_new_ranks(comm, job, order::new_cart_rank_live(job, dims, periods, options), outcome);
  periods.resize(dims.size(), 0);
  for (int& wraps : periods) wraps = wraps != 0 ? 1 : 0;
  MPI_Comm cart = MPI_COMM_NULL;
  const int code = MPI_Cart_create(renumbered, static_cast<int>(dims.size()), dims.data(),
                                   periods.data(), /*reorder=*/0, &cart);
  MPI_Comm_free(&renumbered);
  agree(job, [&] { check(code, "MPI_Cart_create"); });
  return cart;
}

MPI_Comm reorder(MPI_Comm comm, const std::vector<Neighbour>& neighbours,
                 const OrderOptions& options, NewRank* outcome) {
  return mpi::reorder_comm(comm, *mpi_communicator(comm), neighbours, options, outcome);
}

MPI_Comm cart_create(MPI_Comm comm, const std::vector<int>& dims, const std::vector<int>& periods,
                     const OrderOptions& options, NewRank* outcome) {
  return mpi::cart_comm(comm, *mpi_communicator(comm), dims, periods, options, outcome);
}

}  // namespace rankfit
