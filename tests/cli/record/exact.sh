#!/bin/bash
# exact.sh RECORDERS MPI: programs in C, Fortran and Python give exact matrices under Debian's
# openmpi or mpich, or under conda_NAME, where NAME is an environment of tools/conda.sh.
# shellcheck source=tools/conda.sh
source "$RANKFIT_SOURCE/tools/conda.sh"
mpi=$2
[[ $mpi != conda_* ]] || prefix=$(conda_environment "${mpi#conda_}") || exit
[[ -v ON_LOOPBACK ]] || exec "$RANKFIT_SOURCE/tests/rigs/loopback.sh" "$0" "$@"
# shellcheck source=tests/cli/record/lib.sh
source "$RANKFIT_SOURCE/tests/cli/record/lib.sh"

# The programs are built by Debian's wrappers. The other MPIs have the same binary interfaces.
family=mpich
[[ $mpi != *openmpi ]] || family=openmpi
launch=("mpiexec.$family" -n 3)
if [[ $mpi == conda_* ]]; then
  mkdir lib
  ln -s "$prefix/lib/libmpi.so" lib/libmpich.so.12
  ln -s "$prefix/lib/libmpifort.so" lib/libmpichfort.so.12
  launch=(env PATH="$PATH:$prefix/bin" LD_LIBRARY_PATH="$work/lib:$prefix/lib" "$prefix/bin/mpiexec" -n 3)
  export I_MPI_ROOT=$prefix I_MPI_FABRICS=shm PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
  unset OMPI_MCA_oob_tcp_if_include OMPI_MCA_rmaps_base_oversubscribe
  export OMPI_MCA_btl=self,sm OMPI_MCA_osc=^ucx OMPI_MCA_coll=^ucc,hcoll
fi
if [[ $family == mpich ]]; then
  cc -shared -fPIC -o polite_polling.so "$RANKFIT_SOURCE/tests/rigs/mpi/polite_polling.c"
  launch+=(-genv LD_PRELOAD "$work/polite_polling.so")
fi

"mpicc.$family" -pthread -o sends "$programs/sends.c"
expect_exact "${launch[@]}" rankfit record -- ./sends
declare -A releases=([openmpi]="Open MPI v4" [mpich]="MPICH Version: 4" [conda_openmpi]="Open MPI v5"
  [conda_mpich]="MPICH Version: 5" [conda_intel]="Intel(R) MPI" [conda_mvapich]=MVAPICH)
expect_in "$(tr -s ' \t' ' ' <said)" "${releases[$mpi]}"

if [[ $mpi == conda_openmpi || $mpi == conda_mpich ]]; then
  expect_exact "${launch[@]}" rankfit record -- "$prefix/bin/python" "$programs/sends.py"
fi

hash gfortran || skip "the programs in Fortran need gfortran"
for binding in MPIF_H MPI_MODULE MPI_F08; do
  # Intel's mpi_f08 takes only the array descriptors of Intel's compiler, so MPICH's stands in.
  [[ $mpi$binding != conda_intelMPI_F08 ]] || rm lib/libmpichfort.so.12
  "mpifort.$family" -D$binding -fallow-argument-mismatch -w -o sends "$programs/sends.F90"
  expect_exact "${launch[@]}" rankfit record -- ./sends
done
