#include "backends/communicator/mpi/fortran_handles.hpp"

#include "backends/communicator/mpi/check.hpp"

namespace rankfit::mpi {
namespace {

/// While it lives, errors that MPI raises on `comm` are returned as codes.
class ErrorsReturn {
 public:
  explicit ErrorsReturn(MPI_Comm comm) : comm_(comm) {
    MPI_Comm_get_errhandler(comm_, &own_);
    MPI_Comm_set_errhandler(comm_, MPI_ERRORS_RETURN);
  }
  ErrorsReturn(const ErrorsReturn&) = delete;
  ErrorsReturn& operator=(const ErrorsReturn&) = delete;
  ~ErrorsReturn() {
    MPI_Comm_set_errhandler(comm_, own_);
    MPI_Errhandler_free(&own_);
  }

 private:
  MPI_Comm comm_;
  MPI_Errhandler own_ = MPI_ERRHANDLER_NULL;
};

/// Open MPI converts an unknown handle to a null pointer. MPICH converts any number, and raises an
/// error when it is used: on MPI_COMM_WORLD before MPI 4, and on MPI_COMM_SELF since.
bool is_valid(MPI_Comm comm) {
  if (comm == MPI_Comm{} || comm == MPI_COMM_NULL) return false;
  int thread_level = MPI_THREAD_SINGLE;
  MPI_Query_thread(&thread_level);
  // The error handlers cannot be exchanged while another thread may rely on them.
  if (thread_level == MPI_THREAD_MULTIPLE) return true;
  const ErrorsReturn on_world(MPI_COMM_WORLD);
  const ErrorsReturn on_self(MPI_COMM_SELF);
  int size = 0;
  return MPI_Comm_size(comm, &size) == MPI_SUCCESS;
}

/// Open MPI aborts on a conversion before any session has started. The handles that a program can
/// have by then are the predefined ones, which it numbers from 0 to 2.
bool may_come_from_session([[maybe_unused]] MPI_Fint handle) {
#ifdef OPEN_MPI
  constexpr MPI_Fint last_predefined = 2;
  if (handle <= last_predefined) return false;
#endif
  return may_use_sessions();
}

}  // namespace

MPI_Comm comm_from_fortran(MPI_Fint handle) {
  if (!is_running()) return may_come_from_session(handle) ? MPI_Comm_f2c(handle) : MPI_COMM_NULL;
  MPI_Comm comm = MPI_Comm_f2c(handle);
  return is_valid(comm) ? comm : MPI_COMM_NULL;
}

}  // namespace rankfit::mpi
