#!/bin/bash
# other_mpi.sh NAME: `rankfit show` under the launcher of one of conda-forge's MPIs.
# shellcheck source=tests/cli/show/lib.sh
source "$RANKFIT_SOURCE/tests/cli/show/lib.sh"
# shellcheck source=tools/conda.sh
source "$RANKFIT_SOURCE/tools/conda.sh"
need_two_cores
prefix=$(conda_environment "$1")
loopback=$RANKFIT_SOURCE/tests/rigs/loopback.sh
"$loopback" true || exit
export PATH=$prefix/bin:$PATH I_MPI_ROOT=$prefix I_MPI_PIN=off I_MPI_HYDRA_IFACE=lo

# on_loopback LINE: runs it where there is no other network.
on_loopback() {
  "$loopback" unshare --uts bash -c "hostname localhost && $1"
}

table=$(on_loopback "mpiexec -n 2 --bind-to none $(printf %q "$RANKFIT") show --check") && fail "$table"
expect_in "$table" "warning unbound, ranks 0-1"
expect_exit 0 "2 of 2 ranks have cores of their own." on_loopback "$(suggested_line "$table")"
