# shellcheck shell=bash
# Sourced by the tests whose arguments are the probe and an environment of tools/conda.sh. Gives them
# $prefix, and starts them again where there is no network but loopback.
# shellcheck source=tools/conda.sh
source "$RANKFIT_SOURCE/tools/conda.sh"
prefix=$(conda_environment "$2") || exit
[[ -v ON_LOOPBACK ]] || exec "$RANKFIT_SOURCE/tests/rigs/loopback.sh" "$0" "$@"

# shellcheck source=tests/cli/run/launchers/lib.sh
source "$RANKFIT_SOURCE/tests/cli/run/launchers/lib.sh"
need_two_cores

# expect_show_mends LAUNCHER...: rankfit show finds fault with two ranks that the launcher leaves
# unbound, and the line that it suggests passes --check.
expect_show_mends() {
  local table line
  table=$("$@" rankfit show --check </dev/null) && fail "no warning in: $table"
  expect_in "$table" "warning unbound"
  line=$(sed '1,/^To fix this/d' <<<"$table" | grep '^  ')
  expect_in "$line" "rankfit run"
  launch bash -c "$line"
}
