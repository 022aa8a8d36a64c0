#!/bin/bash
# second_mpi.sh RECORDERS: the manual's lines add MPICH's recorder to an installation.
# shellcheck source=tests/cli/record/lib.sh
source "$RANKFIT_SOURCE/tests/cli/record/lib.sh"
rm "$modules"/*-mpich.so
mkdir source
ln -s "$RANKFIT_SOURCE"/[!b]* "$RANKFIT_SOURCE"/{backends,base,bindings} source
ln -s "$work/installed" source/PREFIX
(cd source && bash -ec "$(grep '^cmake .*build-mpich' docs/install.md)") >built || fail "$(<built)"

for mpi in mpich openmpi; do
  "mpicc.$mpi" -o app "$programs/opposite.c"
  expect_exact "mpiexec.$mpi" -n 2 rankfit record -- ./app
done
