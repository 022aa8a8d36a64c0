#!/bin/bash
# gromacs.sh PROBE: a box of water by the manual's recipes.
# shellcheck source=tests/cli/run/launchers/lib.sh
source "$RANKFIT_SOURCE/tests/cli/run/launchers/lib.sh"
# shellcheck source=tests/cli/run/recipes/water.sh
source "$RANKFIT_SOURCE/tests/cli/run/recipes/water.sh"
hash gmx gmx_mpi mpiexec.openmpi || skip "needs Debian's gromacs"
need_two_cores
as_a_user
ln -s "$(command -v mpiexec.openmpi)" bin/mpirun

prepare_water 4 20

for recipe in "-- gmx_mpi mdrun" "-- gmx mdrun"; do
  rm -f md.log
  launch_documented jobs.md "$recipe"
  expect_in "$(<md.log)" "Using 2 MPI"
  expect_in "$(<md.log)" "Finished mdrun"
done

# This is why the recipes keep the variable.
expect_exit 1 "OMP_NUM_THREADS" rankfit run --gpus-per-rank all -- gmx mdrun -ntmpi 2 -ntomp 1
