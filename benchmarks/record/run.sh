#!/bin/bash
# run.sh BUILD_DIR: what the recorder costs under Open MPI. RUNS sets the number of LAMMPS runs.
set -euo pipefail
build=$(realpath "$1")
here=$(dirname "$(realpath "$0")")
sends=$build/benchmarks/record/bench_record
[[ -x $sends ]] || { echo "record: left out, as this build has no MPI" >&2 && exit; }
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
launch=("$here/../../tests/rigs/loopback.sh" mpiexec.openmpi --allow-run-as-root --oversubscribe
  --mca oob_tcp_if_include lo --mca pml ob1 --mca btl "self,vader")
record=("$build/rankfit" record --)

"${launch[@]}" -n 2 "${record[@]}" "$sends"

# heap RANKS PEERS: the median over the ranks. Chunks in malloc's cache would count as used.
heap() {
  GLIBC_TUNABLES=glibc.malloc.tcache_count=0 "${launch[@]}" -n "$1" "${record[@]}" "$sends" "$2" |
    sort -n | sed -n "$(($1 / 2))p"
}
echo "| a rank's counts for 6 peers of 64 ranks | 6 of 8 | about the same | $(heap 64 6) B against $(heap 8 6) B |"
echo "| a rank's counts for 60 peers of 64 ranks | | | $(heap 64 60) B |"

hash lmp 2>/dev/null || { echo "record: LAMMPS is left out, as it is not installed" >&2 && exit; }
# time_lammps [WRAPPER...]: the whole job's microseconds.
time_lammps() {
  local start=${EPOCHREALTIME/[.,]/}
  "${launch[@]}" -n 2 "$@" lmp -in "$here/../order/melt.lmp" -var shape periodic -log none -screen none
  echo $((${EPOCHREALTIME/[.,]/} - start))
}
# The machine's speed drifts, so each run is compared with its neighbour, and they take turns to go first.
runs=${RUNS:-41}
for ((run = 0; run < runs; ++run)); do
  ((run % 2 == 0)) || without=$(time_lammps)
  with=$(time_lammps "${record[@]}")
  ((run % 2 == 1)) || without=$(time_lammps)
  echo "$((10000 * with / without - 10000))"
done | sort -n | awk '{ more[NR] = $1 / 100 } END {
  printf "| recorded LAMMPS on 2 ranks | unrecorded | at most 2%% more | %+.1f%% (the middle half: %+.1f to %+.1f%%) |\n",
    more[int((NR + 1) / 2)], more[int((NR + 3) / 4)], more[NR + 1 - int((NR + 3) / 4)] }'
