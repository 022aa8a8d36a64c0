#!/bin/bash
# mpi.sh PROBE openmpi|mpich|intel|mvapich: the manual's lines under that MPI from conda-forge.
# shellcheck source=tests/cli/run/conda/lib.sh
source "$RANKFIT_SOURCE/tests/cli/run/conda/lib.sh"
mpi=$2
declare -A rows=([openmpi]="Open MPI" [mpich]=MPICH [intel]="Intel MPI" [mvapich]="MVAPICH 4")
family=mpich
unbound=(mpiexec -n 2)
case $mpi in
  openmpi)
    family=openmpi
    unbound=(mpirun -n 2 --bind-to none)
    unset OMPI_MCA_btl OMPI_MCA_oob_tcp_if_include
    export TMPDIR=$work
    ;;
  intel)
    unbound=(mpiexec -n 2 -genv I_MPI_PIN=off)
    export I_MPI_ROOT=$prefix I_MPI_FABRICS=shm
    ;;
esac
app=${probe}_$family as_a_user

# Only the launchers and what they start get the environment's libraries.
mkdir lib
# Debian's MPICH has another file name. Its Open MPI 4 links a C++ library that version 5 lacks.
declare -A debian_names=([mpich]=libmpich.so.12 [openmpi]=libmpi_cxx.so.40)
ln -s "$prefix/lib/libmpi.so" "lib/${debian_names[$family]}"
for launcher in mpirun mpiexec; do
  # shellcheck disable=SC2016
  printf '#!/bin/bash\nPATH=$PATH:%q LD_LIBRARY_PATH=%q:%q:$LD_LIBRARY_PATH exec %q "$@"\n' \
    "$prefix/bin" "$PWD/lib" "$prefix/lib" "$prefix/bin/$launcher" >"bin/$launcher"
  chmod +x "bin/$launcher"
done

launch_documented launchers.md "| ${rows[$mpi]} |"
expect_apart 2
holds 'all(.size == 2)'

# The launcher's default binding is kept to, and MPI_Init does not bind again.
launch mpiexec -n 2 rankfit run --report -- ./app
expect_placed 2

launch_documented jobs.md "-- mpiexec -n 2 rankfit run"
expect_apart 2
launch rankfit run --farm 1 --gpus-per-rank 2 -- mpiexec -n 2 rankfit run -- ./app
expect_apart 2

launch mpiexec -n 1 rankfit run -- ./model : -n 1 rankfit run --gpus-per-rank 0 --cores-per-rank 1 -- ./io
holds '.[0].cpus != .[1].cpus and .[0].gpus == .[0].env.RANKFIT_GPUS and .[1].env.RANKFIT_GPUS == ""'

# The ranks of a task stay in its slot, wherever the launcher would bind them.
last=$(of_ranks 'map(.cpus[]) | max')
launch rankfit run --farm 1 --cpus "$last" -- mpiexec -n 1 ./app
expect_equal "$(each .mask)" "$last"
launch rankfit run --cpus "$last" -- mpiexec -n 1 rankfit run --cpus all -- ./app
expect_equal "$(each .mask)" "$last"

output=$(mpiexec -n 2 rankfit run --gpus 99:00.0 -- ./app 2>&1 </dev/null) && fail "$output"
expect_equal "$(grep -c '^rankfit:' <<<"$output")" 1

case $mpi in
  openmpi)
    expect_in "$(bash -c "$(documented mpi.md "mpirun -n 2 rankfit show")")" "2 ranks on 1 node"
    launch_documented mpi.md "rankfit run --report"
    expect_placed 2
    launch_documented launchers.md "--format rankfile > ranks"
    launch_documented launchers.md "# Open MPI 5"
    expect_equal "$(<"$work/errors")" ""
    ;;
  intel) launch_documented launchers.md "# Intel MPI" ;;
  *) launch_documented launchers.md "# MPICH" ;;
esac
expect_equal "$(of_ranks 'map(.cpus) | tojson')" "$(rankfit plan -n 2 --format json | jq -c '.ranks | map(.cpus)')"
if [[ $mpi != openmpi ]]; then
  # No launcher would put a lone rank on the last CPU by itself.
  read -ra options < <(rankfit plan -n 1 --cpus "$last" --format "$([[ $mpi == intel ]] && echo intel || echo hydra)")
  launch mpiexec "${options[@]}" ./app
  expect_equal "$(each .mask)" "$last"
fi

expect_show_mends "${unbound[@]}"
