# shellcheck shell=bash
# Sourced by the tests of rankfit record, whose first argument is the folder of the recorders. They
# run in $work, with an installation on the PATH that holds a recorder for each family of MPIs.
# shellcheck source=tests/support/lib.sh
source "$RANKFIT_SOURCE/tests/support/lib.sh"
# shellcheck disable=SC2034 # the tests use it
programs=$RANKFIT_SOURCE/tests/cli/record/programs
modules=$work/installed/libexec/rankfit
mkdir -p "$modules"
cp "$RANKFIT" "$work/installed"
cp "$(dirname "$RANKFIT")"/libexec/rankfit/rankfit-preload-*.so "$1"/rankfit-record-*.so "$modules"
PATH=$work/installed:$PATH
cd "$work" || exit

export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
export OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_pml=ob1 OMPI_MCA_mpi_yield_when_idle=1
export TMPDIR=$work UCX_TLS=self,sm
# MPIs leak at exit, and some tests preload a library, which comes before the sanitizer's.
export ASAN_OPTIONS=detect_leaks=0:verify_asan_link_order=0

# Adds up the lines "FROM TO BYTES" of each pair.
by_pair() { awk '$3 > 0 { sum[$1 " " $2] += $3 } END { for (pair in sum) printf "%s %.0f\n", pair, sum[pair] }' | sort; }

# recorded FILE: its pairs, with ranks counted from 0.
recorded() { grep -v ^% "$1" | awk 'NR > 1 { print $1 - 1, $2 - 1, $3 }' | by_pair; }

# expect_exact COMMAND...: the job says nothing, and records what its ranks write into sent.RANK.
expect_exact() {
  rm -f sent.* traffic.mtx
  "$@" >said 2>&1 </dev/null || fail "$* exited with $?: $(<said)"
  expect_equal "$(grep rankfit: said || true)" ""
  expect_equal "$(recorded traffic.mtx)" "$(grep -hv ^collective sent.* | by_pair)"
  expect_equal "$(sed -n 's/^% bytes in collectives: //p' traffic.mtx)" \
    "$(awk '$1 == "collective" { sum += $2 } END { print sum + 0 }' sent.*)"
  expect_equal "$(echo traffic.*)" traffic.mtx
}
