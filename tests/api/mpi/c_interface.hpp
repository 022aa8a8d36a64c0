#pragma once

#include <rankfit/communicator.hpp>

namespace rankfit::tests {

/// On MPI_COMM_WORLD, with a machine and GPUs in the environment.
void check_c_interface(Communicator& job);

}  // namespace rankfit::tests
