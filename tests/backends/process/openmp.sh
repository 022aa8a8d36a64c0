#!/bin/bash
# openmp.sh OPENMP_RANK: a runtime that narrows the main thread before main() hides no CPU.
# shellcheck source=tests/support/lib.sh
source "$RANKFIT_SOURCE/tests/support/lib.sh"
unset OMP_PLACES OMP_PROC_BIND
export OMP_NUM_THREADS=1
held=$(sed -n 's/^Cpus_allowed_list:\t//p' /proc/self/status)
[[ $held == *[-,]* ]] || skip "needs two CPUs"

expect_equal "$("$1")" "$held"
expect_equal "$(OMP_PROC_BIND=true OMP_PLACES=threads "$1")" "$held openmp-rebinds"
expect_equal "$(env -u OMP_NUM_THREADS "$1")" "$held openmp-oversubscribes"
