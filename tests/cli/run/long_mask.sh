#!/bin/bash
# A kernel with more than 1,024 CPUs refuses a short mask, and rankfit run then asks with a long one.
# shellcheck source=tests/support/lib.sh
source "$RANKFIT_SOURCE/tests/support/lib.sh"

export ASAN_OPTIONS=detect_leaks=0 # the leak check cannot run under strace
strace -o /dev/null true || skip "needs strace"
rank=("$RANKFIT" run --cores-per-rank 1 -- printenv RANKFIT_CPUS)
refusing=(strace -o "$work/calls" -e trace=sched_getaffinity
  -e inject=sched_getaffinity:error=EINVAL:when=1+2)
expect_equal "$("${refusing[@]}" "${rank[@]}")" "$("${rank[@]}")"
expect_in "$(sed -n 2p "$work/calls")" "sched_getaffinity(0, 8192, "
