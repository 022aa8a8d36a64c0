#include <rankfit/reorder.h>

#include <rankfit/collectives.hpp>
#include <rankfit/mpi.hpp>

#include "bindings/c/handle.hpp"
#include "api/mpi/reorder_comm.hpp"
#include "backends/communicator/mpi/check.hpp"
#include "backends/communicator/mpi/fortran_handles.hpp"
#include "base/fail.hpp"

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

/// The Fortran module passes a negative count for arrays that differ in size.
void check_count(int count) {
  if (count < 0) refuse("the count is negative, or the arrays differ in size");
}

/// Runs `make` so that a bad argument on one rank fails all, and turns the outcome into a code.
template <class Make>
int make_communicator(MPI_Comm comm, MPI_Comm* made, char* message, Make make) noexcept {
  if (made != nullptr) *made = MPI_COMM_NULL;
  c::Handle outcome;
  c::status_of(&outcome, [&] {
    const std::unique_ptr<Communicator> job = mpi_communicator(comm);
    agree(*job, [&] {
      if (made == nullptr) refuse("the argument for the new communicator is null");
      *made = make(*job);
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
  return make_communicator(comm, reordered, message, [&](Communicator& job) {
    check_count(count);
    const std::vector<int> ranks = c::copy_of(peers, count, "the list of peers");
    std::vector<Neighbour> neighbours;
    for (const int64_t amount : c::copy_of(bytes, count, "the list of bytes"))
      neighbours.push_back({ranks[neighbours.size()], amount});
    return mpi::reorder_comm(comm, job, std::move(neighbours), order_options_of(flags));
  });
}

int rankfit_cart_create(MPI_Comm comm, int ndims, const int dims[], const int periods[],
                        const int64_t face_bytes[], int flags, MPI_Comm* cart, char* message) {
  return make_communicator(comm, cart, message, [&](Communicator& job) {
    check_count(ndims);
    const std::vector<int> lengths = c::copy_of(dims, ndims, "the list of dims");
    OrderOptions options = order_options_of(flags);
    if (face_bytes != nullptr) options.face_bytes.assign(face_bytes, face_bytes + ndims);
    return mpi::cart_comm(comm, job, lengths, c::copy_of(periods, ndims, "the list of periods"),
                          options);
  });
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
