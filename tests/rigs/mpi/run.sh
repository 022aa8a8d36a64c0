#!/bin/bash
# run.sh openmpi|mpich SLOTS [LAUNCHER-OPTIONS] PROGRAM [ARGUMENT...]
#
# Runs an MPI job on pretend nodes of this machine, named node0, node1 and so on. SLOTS gives each
# node's ranks: 3,2,1. The ranks are unbound and inherit the environment. The job lives in a
# network namespace that has only loopback; where none can be made, the status is 77.
set -euo pipefail
rig=$(dirname "$(realpath "$0")")

[[ ${1:-} == --inside ]] || exec "$rig/../loopback.sh" "$0" --inside "$@"

mpi=${2:?openmpi or mpich}
IFS=, read -ra slots <<<"${3:?ranks of each node}"
shift 3
hosts=
ranks=0
for node in "${!slots[@]}"; do
  hosts+=${hosts:+,}node$node:${slots[node]}
  ranks=$((ranks + slots[node]))
done

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# Both MPIs leak at exit, and the preloaded library below comes before the sanitizer's.
export ASAN_OPTIONS=detect_leaks=0:verify_asan_link_order=0

case $mpi in
  openmpi)
    export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    export OMPI_MCA_plm_rsh_agent=$rig/enter_node.sh OMPI_MCA_plm_rsh_no_tree_spawn=1
    export OMPI_MCA_orte_tmpdir_base=$scratch OMPI_MCA_if_base_do_not_resolve=1
    export OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_btl_tcp_if_include=lo
    export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader,tcp OMPI_MCA_mpi_yield_when_idle=1
    export OMPI_MCA_hwloc_base_binding_policy=none
    mpiexec.openmpi --host "$hosts" -n "$ranks" "$@"
    ;;
  mpich)
    cc -shared -fPIC -o "$scratch/polite_polling.so" "$rig/polite_polling.c"
    mpiexec.mpich -launcher rsh -launcher-exec "$rig/enter_node.sh" -localhost 127.0.0.1 \
      -genv LD_PRELOAD "$scratch/polite_polling.so" -hosts "$hosts" -n "$ranks" "$@"
    ;;
  *)
    echo "run.sh: '$mpi' is neither openmpi nor mpich" >&2
    exit 2
    ;;
esac
