#!/bin/bash
# monitoring.sh PROGRAM: the manual's lines record the eight ranks of a real run, and order them.
# shellcheck source=tests/support/lib.sh
source "$RANKFIT_SOURCE/tests/support/lib.sh"
"$RANKFIT_SOURCE/tests/rigs/mpi/run.sh" openmpi 1 true || exit
cd "$work"

ln -s "$1" program
ln -s "$RANKFIT" rankfit
ln -s "$(command -v mpirun.openmpi)" mpirun
printf 'node%s\n' 0 1 0 1 0 1 0 1 >slots
lines=$(sed -n '/^mpirun --mca pml ob1,monitoring/,/^rankfit order/p' "$RANKFIT_SOURCE/docs/traffic.md")
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_orte_set_default_slots=8
export OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_mpi_yield_when_idle=1
export OMPI_MCA_oob_tcp_if_include=lo # the namespace has no other interface
export OMPI_MCA_pml=ob1 # as a site may, which alone would leave the monitoring out
export ASAN_OPTIONS=detect_leaks=0
expect_exit 0 "8 ranks on 2 nodes" \
  env PATH="$work:$PATH" "$RANKFIT_SOURCE/tests/rigs/loopback.sh" bash -ec "$lines"

crossing=$(awk '$1 ~ /^[EISR]$/ && $2 % 2 != $3 % 2 { sum += $4 } END { print sum }' traffic.*.prof)
((crossing > 0)) || fail "nothing was recorded"
expect_equal "$(./rankfit order --traffic traffic --slots slots --format json | jq .before.inter_node_bytes)" "$crossing"

# A smaller run replaces only some of the files.
env PATH="$work:$PATH" "$RANKFIT_SOURCE/tests/rigs/loopback.sh" bash -ec \
  "$(sed '$d; s|./program|-n 2 ./rankfit show|' <<<"$lines")"
expect_exit 2 "the run had 2 ranks, so the files from rank 2 to 7 are left over" \
  ./rankfit order --traffic traffic --slots slots
