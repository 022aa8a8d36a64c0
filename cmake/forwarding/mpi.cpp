// The released functions that take a communicator.

#include <rankfit/reorder.h>

#include "cmake/forwarding/forward.hpp"

// clang-format off
RANKFIT_FORWARD(int, rankfit_place,
  (MPI_Comm comm, int flags, rankfit_placement** placement), (comm, flags, placement))
RANKFIT_FORWARD(int, rankfit_place_with,
  (MPI_Comm comm, const rankfit_options* options, rankfit_placement** placement), (comm, options,
   placement))
RANKFIT_FORWARD(int, rankfit_place_f,
  (MPI_Fint comm, int flags, rankfit_placement** placement), (comm, flags, placement))
RANKFIT_FORWARD(int, rankfit_place_with_f,
  (MPI_Fint comm, const rankfit_options* options, rankfit_placement** placement), (comm, options,
   placement))
RANKFIT_FORWARD(int, rankfit_reorder,
  (MPI_Comm comm, int count, const int peers[], const int64_t bytes[], int flags, MPI_Comm*
   reordered, char* message), (comm, count, peers, bytes, flags, reordered, message))
RANKFIT_FORWARD(int, rankfit_cart_create,
  (MPI_Comm comm, int ndims, const int dims[], const int periods[], const int64_t face_bytes[], int
   flags, MPI_Comm* cart, char* message), (comm, ndims, dims, periods, face_bytes, flags, cart,
   message))
RANKFIT_FORWARD(int, rankfit_reorder_f,
  (MPI_Fint comm, int count, const int peers[], const int64_t bytes[], int flags, MPI_Fint*
   reordered, char* message), (comm, count, peers, bytes, flags, reordered, message))
RANKFIT_FORWARD(int, rankfit_cart_create_f,
  (MPI_Fint comm, int ndims, const int dims[], const int periods[], const int64_t face_bytes[], int
   flags, MPI_Fint* cart, char* message), (comm, ndims, dims, periods, face_bytes, flags, cart,
   message))
// clang-format on
