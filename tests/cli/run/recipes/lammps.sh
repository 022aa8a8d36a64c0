#!/bin/bash
# lammps.sh PROBE: a Lennard-Jones melt by the manual's recipe.
# shellcheck source=tests/cli/run/launchers/lib.sh
source "$RANKFIT_SOURCE/tests/cli/run/launchers/lib.sh"
hash lmp mpiexec.openmpi || skip "needs Debian's lammps"
need_two_cores
as_a_user
ln -s "$(command -v mpiexec.openmpi)" bin/mpirun

cat >in.lj <<'END'
lattice fcc 0.85
region cube block 0 6 0 6 0 6
create_box 1 cube
create_atoms 1 box
mass 1 1.0
velocity all create 2.0 1
pair_style lj/cut 2.5
pair_coeff * * 1.0 1.0
fix move all nve
run 50
END
launch_documented jobs.md "-- lmp"
threads=$(mpirun -n 2 --bind-to none rankfit run -- printenv OMP_NUM_THREADS </dev/null | head -1)
expect_in "$(<log.lammps)" "2 MPI tasks x $threads OpenMP threads"

launch rankfit run --cores-per-rank 2 -- lmp -in in.lj
expect_in "$(<log.lammps)" "1 MPI tasks x 2 OpenMP threads"
