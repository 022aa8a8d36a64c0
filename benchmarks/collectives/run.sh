#!/bin/bash
# run.sh BUILD_DIR [--check]: times place and the collectives on two ranks, and prints rows of a
# Markdown table. With --check it only makes sure that the contenders' answers agree.
set -euo pipefail
folder=${1:?usage: run.sh BUILD_DIR [--check]}/benchmarks/collectives
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
exec "$(<"$folder/mpiexec.txt")" -n 2 "$folder/bench_collectives" "${@:2}"
