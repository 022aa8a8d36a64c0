#!/bin/bash
# gromacs.sh CUDA-STAND-IN-FOLDER: in the guest, the site's prolog moves GROMACS and does not stop it.
# shellcheck source=tests/cli/site/lib.sh
source "$RANKFIT_SOURCE/tests/cli/site/lib.sh"
# shellcheck source=tests/cli/run/recipes/water.sh
source "$RANKFIT_SOURCE/tests/cli/run/recipes/water.sh"
hash gmx gmx_mpi || skip "needs Debian's gromacs"
show_driver_files
: >prolog.log
echo "defaults: {timeout: 60, log: $work/prolog.log}" >"$site_file"
switch_prolog_on site-prolog

prepare_water 2.5 2
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_mpi_yield_when_idle=1 OMP_WAIT_POLICY=passive
srun --mpi=pmix -n 2 -c 8 --gpus-per-task=2 gmx_mpi mdrun -ntomp 2
expect_in "$(<md.log)" "Using 2 OpenMP threads per MPI process"
expect_in "$(<md.log)" "Finished mdrun"
expect_in "$(<prolog.log)" "mode=safe safe_local=0>2/2"
