#!/bin/bash
# run.sh BUILD_DIR [--check]: times place and the collectives on two ranks, and prints rows of a
# Markdown table. With --check it only makes sure that the contenders' answers agree.
set -euo pipefail
folder=${1:?usage: run.sh BUILD_DIR [--check]}/benchmarks/collectives
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
launch=("$(<"$folder/mpiexec.txt")" -n 2 "$folder/bench_collectives")
[[ ${2:-} != --check ]] || exec "${launch[@]}" --check

"${launch[@]}" --benchmark_format=json >"$folder/results.json"
jq -r '
  def median: sort | .[length / 2 | floor];
  def two_places: . * 100 | round / 100;
  (.benchmarks | group_by(.name) |
    map({key: (.[0].name | split("/")[0]), value: (map(.real_time) | median)}) | from_entries) as $ns |
  def slower(a; b): "\($ns[a] / $ns[b] | two_places) times its time";
  def faster(a; b): "\($ns[b] / $ns[a] | two_places) times faster";
  ["`place`, 2 real ranks, discovery aside", "the same MPI calls made bare",
   "at most 1.5 times their time", (slower("place"; "place_bare") | sub("its"; "their"))],
  ["checked `broadcast`, 64 MiB of doubles", "`MPI_Bcast` into a new vector",
   "at most 1.15 times its time", slower("broadcast_large"; "broadcast_large_mpi")],
  ["checked `broadcast_into`, 64 MiB of doubles", "`MPI_Bcast` into the same vector",
   "at most 1.15 times its time", slower("broadcast_into_large"; "broadcast_into_large_mpi")],
  ["checked `broadcast`, 64 bytes", "the plain protocol",
   "3 times faster", faster("broadcast_small"; "broadcast_small_plain")],
  ["checked `gather`, 64 bytes", "the plain protocol",
   "3 times faster", faster("gather_small"; "gather_small_plain")]
  | "| " + join(" | ") + " |"' "$folder/results.json"
