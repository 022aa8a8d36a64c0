#!/bin/bash
# run.sh BUILD_DIR: prints the start-up rows of the table of ratios. Needs hwloc-bind.
set -euo pipefail
build=${1:?usage: run.sh BUILD_DIR}
RANKFIT_CONFIG=$(dirname "$0")/site.yaml "$build/benchmarks/run/bench_run" "$build/rankfit"
