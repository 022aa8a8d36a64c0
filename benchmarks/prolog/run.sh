#!/bin/bash
# run.sh BUILD_DIR: prints the prolog's rows of the table of ratios. Needs root and Slurm.
set -euo pipefail
build=${1:?usage: run.sh BUILD_DIR}
here=$(realpath "$(dirname "$0")")
RANKFIT_CONFIG=$here/../run/site.yaml "$here/../../tests/rigs/slurm/run.sh" \
  salloc --quiet --exclusive --gpus-per-node=4 "$build/benchmarks/prolog/bench_prolog" \
  "$build/libexec/rankfit/site-prolog" "$here/empty.sh" || (($? == 77))
