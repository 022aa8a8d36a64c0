#pragma once

#include <rankfit/plan.hpp>
#include <string>

namespace rankfit {

// A plan as launchers take it. One that the form cannot express is an Error that says why.

/// Open MPI's rankfile. Where the hosts are `unnamed`, one is "localhost" and several are the
/// allocation's first, second and so on: Open MPI takes those only inside an allocation.
std::string as_rankfile(const Plan& plan, const std::vector<Host>& hosts, bool unnamed);

/// One line of options for srun.
std::string as_srun_options(const Plan& plan, const std::vector<Host>& hosts);

/// One line of options for Intel MPI's mpiexec, which ignores Hydra's -bind-to.
std::string as_intel_mpi_options(const Plan& plan);

/// One line of options for Hydra's mpiexec.
std::string as_hydra_options(const Plan& plan);

}  // namespace rankfit
