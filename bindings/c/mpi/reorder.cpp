#include <rankfit/reorder.h>

#include <rankfit/collectives.hpp>
#include <rankfit/mpi.hpp>

#include "api/mpi/renumber.hpp"
#include "backends/communicator/mpi/check.hpp"
#include "backends/communicator/mpi/fortran_handles.hpp"
#include "base/fail.hpp"
#include "bindings/c/order.hpp"

using namespace rankfit;

namespace {

OrderOptions order_options_of(int flags) {
  if ((flags & ~(RANKFIT_ORDER_HIGH_EFFORT | RANKFIT_ORDER_MINIMIZE_TOTAL |
                 RANKFIT_ORDER_IGNORE_GPUS)) != 0) {
    refuse("the flags {} are unknown", flags);
  }
  return {.high_effort = (flags & RANKFIT_ORDER_HIGH_EFFORT) != 0,
          .minimize_total = (flags & RANKFIT_ORDER_MINIMIZE_TOTAL) != 0,
          .use_gpus = (flags & RANKFIT_ORDER_IGNORE_GPUS) == 0};
}

/// A bad argument on one rank fails all. It turns the outcome into a code.
template <class Read>
int make_communicator(MPI_Comm comm, int flags, MPI_Comm* made, char* message,
                      Read read_arguments) noexcept {
  // The other family's handles have another size.
  if (made != nullptr && !mpi::is_foreign()) *made = MPI_COMM_NULL;
  c::Handle outcome;
  c::status_of(&outcome, [&] {
    const std::unique_ptr<Communicator> job = mpi_communicator(comm);
    agree(*job, [&] {
      if (made == nullptr) refuse("the argument for the new communicator is null");
      const c::TrafficArguments arguments = read_arguments();
      OrderOptions options = order_options_of(flags);
      options.face_bytes = arguments.face_bytes;
      *made = api::renumber(comm, *job, arguments.traffic, options);
    });
  });
  if (message != nullptr) {
    message[std::string_view(outcome.error.data()).copy(message, RANKFIT_MESSAGE_SIZE - 1)] = '\0';
  }
  return outcome.status;
}

/// MPI may not convert handles before it starts, so the Fortran result is then left as it was.
template <class Call>
int with_fortran_handles(MPI_Fint comm, MPI_Fint* made, Call call) {
  MPI_Comm result = MPI_COMM_NULL;
  const int status = call(mpi::comm_from_fortran(comm), made != nullptr ? &result : nullptr);
  if (made != nullptr && (status == RANKFIT_SUCCESS || mpi::is_running()))
    *made = MPI_Comm_c2f(result);
  return status;
}

}  // namespace

int rankfit_reorder(MPI_Comm comm, int count, const int peers[], const int64_t bytes[], int flags,
                    MPI_Comm* reordered, char* message) {
  return make_communicator(comm, flags, reordered, message,
                           [&] { return c::neighbours_of(count, peers, bytes); });
}

int rankfit_cart_create(MPI_Comm comm, int ndims, const int dims[], const int periods[],
                        const int64_t face_bytes[], int flags, MPI_Comm* cart, char* message) {
  return make_communicator(comm, flags, cart, message,
                           [&] { return c::grid_of(ndims, dims, periods, face_bytes); });
}

int rankfit_reorder_f(MPI_Fint comm, int count, const int peers[], const int64_t bytes[], int flags,
                      MPI_Fint* reordered, char* message) {
  return with_fortran_handles(comm, reordered, [&](MPI_Comm given, MPI_Comm* made) {
    return rankfit_reorder(given, count, peers, bytes, flags, made, message);
  });
}

int rankfit_cart_create_f(MPI_Fint comm, int ndims, const int dims[], const int periods[],
                          const int64_t face_bytes[], int flags, MPI_Fint* cart, char* message) {
  return with_fortran_handles(comm, cart, [&](MPI_Comm given, MPI_Comm* made) {
    return rankfit_cart_create(given, ndims, dims, periods, face_bytes, flags, made, message);
  });
}
