#pragma once

#include <rankfit/plan.hpp>
#include <string>

namespace rankfit {

// A plan as launchers take it. One that the form cannot express is an Error that says why.

/// Open MPI's rankfile. With `relative`, hosts are the allocation's first, second and so on.
std::string as_rankfile(const Plan& plan, const std::vector<Host>& hosts, bool relative);

/// One line of options for srun.
std::string as_srun_options(const Plan& plan);

/// One line of options for Hydra's mpiexec.
std::string as_hydra_options(const Plan& plan);

}  // namespace rankfit
