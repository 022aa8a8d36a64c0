#!/bin/bash
# run.sh BUILD_DIR: prints the start-up row of the table of ratios. Needs hwloc-bind and jq.
set -euo pipefail
build=${1:?usage: run.sh BUILD_DIR}
hwloc-bind core:0 -- true
"$build/rankfit" run -- true

"$build/benchmarks/run/bench_run" "$build/rankfit" --benchmark_format=json \
  --benchmark_enable_random_interleaving=true | jq -r '
  def tenths: . * 10 | round / 10;
  .benchmarks | map(select(.aggregate_name == "median") | {(.name | split("/")[0]): .real_time}) | add
  | "| `rankfit run -- true` | `hwloc-bind core:0 -- true` | 3 times faster"
    + " | \(.hwloc / .rankfit | tenths) times faster (\(.rankfit | tenths) ms beside"
    + " \(.hwloc | tenths); `env true` takes \(.env | tenths)) |"'
