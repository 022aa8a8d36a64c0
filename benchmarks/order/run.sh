#!/bin/bash
# run.sh BUILD_DIR: prints the mapper's rows. slow_network.sh and fat_tree.sh measure what an order gains.
program=$1/benchmarks/order/bench_order
[[ -x $program ]] || { echo "order: left out, as Scotch is not installed" >&2 && exit; }
exec "$program"
