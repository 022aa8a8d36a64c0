#!/bin/bash
# entry_points.sh MPI CHECKS PROGRAM...: each PROGRAM prints its old and its new rank.
# shellcheck source=tests/support/lib.sh
source "$RANKFIT_SOURCE/tests/support/lib.sh"
launch=("$RANKFIT_SOURCE/tests/rigs/mpi/run.sh" "$1" "4,4")

"${launch[@]}" "$2" || exit
for program in "${@:3}"; do
  # Each column of the grid is on one node, where at first none was.
  "${launch[@]}" "$program" >"$work/ranks"
  expect_equal "$(cut -d' ' -f5 "$work/ranks" | sort | xargs)" "0 1 2 3 4 5 6 7"
  expect_equal "$(awk '{ print int($2 / 4), $5 % 4 }' "$work/ranks" | sort -u | wc -l)" 4
done

constants() { grep -oE 'RANKFIT_[A-Z_]+ = [0-9]+' "$RANKFIT_SOURCE/bindings/$1"; }
expect_equal "$(constants fortran/reorder.f90)" "$(constants c/mpi/include/rankfit/reorder.h)"
