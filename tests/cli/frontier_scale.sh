#!/bin/bash
# All of Frontier, 75,264 ranks, is simulated in under 8 GiB.
# shellcheck source=tests/support/lib.sh
source "$RANKFIT_SOURCE/tests/support/lib.sh"

jq '.nodes[0].count = 9408' "$RANKFIT_SOURCE/docs/scenarios/frontier.json" >"$work/frontier.json"
/usr/bin/time -f %M -o "$work/kibibytes" "$RANKFIT" simulate "$work/frontier.json" --compare >"$work/table"
expect_in "$(<"$work/table")" "75264 of 75264 ranks are local"
(($(<"$work/kibibytes") < 8 * 1024 * 1024)) || fail "it took $(<"$work/kibibytes") KiB"
