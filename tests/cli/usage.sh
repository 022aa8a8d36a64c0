#!/bin/bash
# Help, mistakes in the command line, and output that cannot be written.
# shellcheck source=tests/support/lib.sh
source "$RANKFIT_SOURCE/tests/support/lib.sh"

expect_exit 0 "simulate" "$RANKFIT" --help
expect_exit 0 "--cores-per-rank" "$RANKFIT" plan --help
expect_exit 0 "rankfit run [OPTIONS] -- PROGRAM" "$RANKFIT" run --help
for option in --oversubscribe --no-smt; do
  expect_exit 2 "need a machine" "$RANKFIT" order --grid 8 --ranks-per-node 4 "$option"
done
expect_exit 0 "rankfit 0." "$RANKFIT" --version
expect_exit 2 "name a command" "$RANKFIT"
expect_exit 2 "did you mean 'plan'" "$RANKFIT" plna
expect_exit 2 "did you mean '--cores-per-rank'" "$RANKFIT" plan --core-per-rank=2
expect_exit 2 "did you mean 'json'" "$RANKFIT" plan --format jsno
expect_exit 2 "--ranks: 'two' is not a whole number" "$RANKFIT" plan -n two
expect_exit 2 "list with spaces in quotes" "$RANKFIT" plan --cpus 0, 1
expect_exit 0 '"cpus":[1]' "$RANKFIT" plan --topology preset:frontier -n 1 --cpus 0 --cpus 1 --format json
expect_exit 2 "scenario is required" "$RANKFIT" simulate
expect_exit 2 '\x1b[2J' "$RANKFIT" plan --map-by $'\e[2J'

plan=("$RANKFIT" plan --topology preset:frontier)
to_full_disk() { "$@" >/dev/full; }
expect_exit 1 "No space left" to_full_disk "${plan[@]}"
to_closed_pipe() { "$@" | true; }
expect_exit 1 "Broken pipe" to_closed_pipe "${plan[@]}" --nodes 500 --format json

echo before >"$work/plan"
expect_exit 2 "do not fit" "${plan[@]}" -n 999 -o "$work/plan"
with_small_files() { (trap '' XFSZ && ulimit -f 1 && "$@"); }
expect_exit 1 "File too large" with_small_files "${plan[@]}" --nodes 9 --format json -o "$work/plan"
expect_equal "$(cat "$work"/*)" before

# The manual page and the completion know every option.
for command in plan run show compare record simulate topo; do
  for option in $("$RANKFIT" "$command" --help | sed -nE 's/^ {2,12}(-., *)?(--[a-z-]+).*/\2/p'); do
    grep -qF -- "${option//-/\\-}" "$RANKFIT_SOURCE/cli/rankfit.1" || fail "$option is not in the manual page"
  done
done
completions() {
  # shellcheck source=cli/rankfit.bash
  source "$RANKFIT_SOURCE/cli/rankfit.bash"
  COMP_WORDS=("$RANKFIT" "$@")
  COMP_CWORD=$#
  _rankfit
  echo "${COMPREPLY[*]}"
}
expect_equal "$(completions s)" "show simulate"
expect_equal "$(completions plan --cores)" "--cores-per-rank"
expect_equal "$(completions plan --format s)" "slurm svg"
