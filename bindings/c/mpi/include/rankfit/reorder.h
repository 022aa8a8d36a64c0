#pragma once

/* The C interface to rankfit::reorder() and rankfit::cart_create(). Both are collective, and all
   ranks return the same code, one of those in <rankfit/rankfit.h>. After a failure the new
   communicator is MPI_COMM_NULL, or unchanged if the program has another MPI than the library.
   `message` is NULL, or has room for RANKFIT_MESSAGE_SIZE letters and gets the cause, or "". */

#include <rankfit/rankfit.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { RANKFIT_MESSAGE_SIZE = 1024 };

/* Flags, which all ranks pass alike. */
enum {
  RANKFIT_ORDER_HIGH_EFFORT = 1,    /* search 10 to 50 times as long */
  RANKFIT_ORDER_MINIMIZE_TOTAL = 2, /* let the bytes in and out of the busiest node rise */
  RANKFIT_ORDER_IGNORE_GPUS = 4     /* locate ranks by their CPUs alone, and ask no driver */
};

/* This rank sends bytes[i] to peers[i]; MPI_PROC_NULL is skipped. Afterwards each process does the
   work of its number in *reordered. */
RANKFIT_API int rankfit_reorder(MPI_Comm comm, int count, const int peers[], const int64_t bytes[],
                                int flags, MPI_Comm* reordered, char* message);

/* MPI_Cart_create with an order made for a halo exchange. face_bytes has what a rank sends a
   neighbour along each axis, or is NULL if they are equal. */
RANKFIT_API int rankfit_cart_create(MPI_Comm comm, int ndims, const int dims[], const int periods[],
                                    const int64_t face_bytes[], int flags, MPI_Comm* cart,
                                    char* message);

/* The same, for Fortran communicators. */
RANKFIT_API int rankfit_reorder_f(MPI_Fint comm, int count, const int peers[],
                                  const int64_t bytes[], int flags, MPI_Fint* reordered,
                                  char* message);
RANKFIT_API int rankfit_cart_create_f(MPI_Fint comm, int ndims, const int dims[],
                                      const int periods[], const int64_t face_bytes[], int flags,
                                      MPI_Fint* cart, char* message);

#ifdef __cplusplus
}
#endif
