#!/bin/bash
# entry_points.sh MPI DRIVER_FOLDER RANKS PICK PICK_C [PICK_FORTRAN MODULE_TEST]
# shellcheck source=tests/api/mpi/lib.sh
source "$RANKFIT_SOURCE/tests/api/mpi/lib.sh"
pretend "$1" preset:juwels-booster "$2"
ranks=$3 pick=$4 pick_c=$5 pick_fortran=${6:-} module_test=${7:-}

launch 2,1 "$ranks" c

# What fails on the last node alone ends the job on all of them, with that node's words.
on_node2() {
  # shellcheck disable=SC2016
  launch 3,2,1 bash -c '[[ $HOSTNAME != node2 ]] || export "$0"; exec "$1"' "$@"
}
expect_exit 1 "error 4: rank 5: " on_node2 STAND_IN_FAILURE=999 "$pick_c"
expect_exit 1 "error 4: rank 5: " on_node2 CUDA_VISIBLE_DEVICES= "$pick_c"
expect_exit 1 "error 2: rank 5: " on_node2 RANKFIT_TOPOLOGY="$work/missing.xml" "$pick_c"

if [[ -n $pick_fortran ]]; then
  expect_exit 1 "error 4: rank 5: " on_node2 STAND_IN_FAILURE=999 "$pick_fortran"
  expect_equal "$(launch 1 "$module_test")" "$(simulated 1 | jq -r '.findings[0] as $finding |
    .ranks[0] | "T 0\n0 0 \(.cpus[0]) \(.numa[0]) GPU- \(.nics[0].name) " +
    "\($finding.code) \($finding.severity)"')
0 0 1
2 rank 0: there is no option 'reserv'; did you mean 'reserve'?"
fi
constants() { (cd "$RANKFIT_SOURCE/api" && grep -ohE 'RANKFIT_[A-Z_]+ = -?[0-9]+' "$@" | sort); }
expect_equal "$(constants fortran/rankfit.f90)" \
  "$(constants include/rankfit/core.h mpi/include/rankfit/rankfit.h)"

# Without the stand-in, every rank says that there is no driver, unless this machine has one.
if ! PATH=$PATH:/sbin ldconfig -p | grep -E 'libcuda\.so|libamdhip64' >/dev/null; then
  unset LD_LIBRARY_PATH RANKFIT_TOPOLOGY
  expect_equal "$(launch 3,2,1 "$pick" | grep -c '^rank [0-5]: .*driver')" 6
fi
