#pragma once

// Communicators in which ranks with heavy traffic between them are close; <rankfit/order.hpp> says
// how. Both functions are collective: every rank returns, or every rank throws the same
// CollectiveError. The caller frees the result with MPI_Comm_free.

#include <rankfit/detail/standard.hpp>
#ifdef RANKFIT_HAS_CXX20

#include <mpi.h>

#include <rankfit/order.hpp>

namespace rankfit {

/// The processes of `comm`, renumbered. Each names the peers of the rank whose number it now has;
/// MPI_PROC_NULL is skipped. Afterwards it does the work of its new number.
RANKFIT_API MPI_Comm reorder(MPI_Comm comm, const std::vector<Neighbour>& neighbours,
                             const OrderOptions& options = {}, NewRank* outcome = nullptr);

/// MPI_Cart_create with an order made for a halo exchange. As there, the ranks beyond a grid that
/// is smaller than `comm` get MPI_COMM_NULL. `periods` may be empty if no axis wraps.
RANKFIT_API MPI_Comm cart_create(MPI_Comm comm, const std::vector<int>& dims,
                                 const std::vector<int>& periods, const OrderOptions& options = {},
                                 NewRank* outcome = nullptr);

}  // namespace rankfit

#endif
