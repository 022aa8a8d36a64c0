#!/bin/bash
# run.sh BUILD_DIR: prints the matcher's rows, and redraws the plot in docs/.
exec "$1/benchmarks/matcher/bench_matcher" "$(dirname "$0")/../../docs/matcher-scaling.svg"
