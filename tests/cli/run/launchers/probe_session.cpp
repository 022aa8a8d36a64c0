// Calls place() without MPI_Init, on a communicator from a session.
#include <rankfit/rankfit.h>

#include <iostream>
#include <rankfit/mpi.hpp>
#include <stdexcept>

int main() try {
  MPI_Session session = MPI_SESSION_NULL;
  MPI_Group world = MPI_GROUP_NULL;
  MPI_Comm comm = MPI_COMM_NULL;
  MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
  MPI_Group_from_session_pset(session, "mpi://WORLD", &world);
  MPI_Comm_create_from_group(world, "probe", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
  const rankfit::Placement placement = rankfit::place(comm);
  std::cout << R"({"rank":)" + std::to_string(placement.rank) + R"(,"gpus":")" +
                   to_string(placement.gpus.at(0).id) + "\"}\n";
  rankfit_placement* from_fortran = nullptr;
  if (rankfit_place_f(MPI_Comm_c2f(comm), 0, &from_fortran) != RANKFIT_SUCCESS) {
    throw std::runtime_error("the session's Fortran handle is refused");
  }
  rankfit_free(from_fortran);
  MPI_Comm_free(&comm);
  MPI_Group_free(&world);
  return MPI_Session_finalize(&session);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
