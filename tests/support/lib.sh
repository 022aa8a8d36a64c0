# shellcheck shell=bash
# Sourced by the shell tests. Gives them $work, a folder that is removed at exit, and assertions.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

fail() {
  echo "FAIL: $*" >&2
  exit 1
}

skip() {
  echo "skipped: $*"
  exit 77
}

need_corpus() {
  [[ -n ${RANKFIT_CORPUS:-} ]] || skip "RANKFIT_CORPUS is not set"
}

# expect_equal GOT WANTED
expect_equal() {
  [[ $1 == "$2" ]] || fail "line ${BASH_LINENO[0]}: got"$'\n'"$1"$'\n'"but wanted"$'\n'"$2"
}

# expect_in TEXT WORDS
expect_in() {
  [[ $1 == *"$2"* ]] || fail "line ${BASH_LINENO[0]}: '$2' is not in:"$'\n'"$1"
}

# expect_exit STATUS WORDS COMMAND...: the command exits with STATUS and prints WORDS.
expect_exit() {
  local wanted=$1 words=$2 status=0 output
  shift 2
  output=$("$@" 2>&1) || status=$?
  [[ $status == "$wanted" ]] || fail "$* exited with $status, not $wanted:"$'\n'"$output"
  [[ $output == *"$words"* ]] || fail "$* did not print '$words':"$'\n'"$output"
}
