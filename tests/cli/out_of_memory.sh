#!/bin/bash
# Under any cap on its memory, a command either gives its usual answer or says what went wrong.
# shellcheck source=tests/support/lib.sh
source "$RANKFIT_SOURCE/tests/support/lib.sh"
cd "$work"

capped() { (ulimit -v "$1" && exec "$RANKFIT" "${@:2}"); }

# Below this many KiB, the loader cannot start the program.
least=1024
until capped "$least" --version >/dev/null 2>&1; do least=$((least + 128)); done 2>/dev/null

# sweep STEP ARGUMENTS...: raises the cap by STEP KiB at a time, until the command succeeds.
sweep() {
  local step=$1 cap=$least status
  shift
  "$RANKFIT" "$@" >wanted
  until capped "$cap" "$@" >got 2>said; do
    status=$?
    if [[ $status != @(1|125) ]] || ! grep -qiE '^rankfit: .*memory' said; then
      fail "within $cap KiB, $* exited with $status: $(<said)"
    fi
    cap=$((cap + step))
  done
  cmp wanted got
}

jq '.nodes[0].count = 330' "$RANKFIT_SOURCE/docs/scenarios/frontier.json" >frontier.json
sweep 509 simulate frontier.json --format json
sweep 1021 simulate frontier.json --divide
sweep 61 plan --topology preset:frontier --nodes 330 --format yaml
sweep 61 show --scenario frontier.json --format json
sweep 61 order --grid 16x16x8 --topology preset:frontier --nodes 256 --format json
sweep 16 topo --topology preset:aurora --format svg
sweep 16 run -- true
