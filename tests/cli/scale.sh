#!/bin/bash
# scale.sh NODES KIBIBYTES: that many Frontier nodes are simulated within that much address space.
# shellcheck source=tests/support/lib.sh
source "$RANKFIT_SOURCE/tests/support/lib.sh"

jq ".nodes[0].count = $1" "$RANKFIT_SOURCE/docs/scenarios/frontier.json" >"$work/frontier.json"
ulimit -v "$2"
expect_exit 0 "$(($1 * 8)) of $(($1 * 8)) ranks are local" \
  "$RANKFIT" simulate "$work/frontier.json" --compare
