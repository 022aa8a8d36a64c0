#!/bin/bash
# openmp.sh OPENMP_RANK: a runtime that narrows the main thread before main() hides no CPU.
# shellcheck source=tests/support/lib.sh
source "$RANKFIT_SOURCE/tests/support/lib.sh"
unset OMP_PLACES OMP_PROC_BIND
held=$(sed -n 's/^Cpus_allowed_list:\t//p' /proc/self/status)
[[ $held == *[-,]* ]] || skip "needs two CPUs"

expect_equal "$("$1")" "$held"
expect_equal "$(OMP_PROC_BIND=true OMP_PLACES=threads "$1")" "$held openmp-rebinds"
