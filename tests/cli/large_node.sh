#!/bin/bash
# One node with 30,720 ranks is simulated and shown in memory that grows only as its ranks do.
# shellcheck source=tests/support/lib.sh
source "$RANKFIT_SOURCE/tests/support/lib.sh"

# scenario TOPOLOGY: unbound ranks, so that a finding names all of them.
scenario() {
  jq -n --arg topology "$1" '{nodes: [{topology: $topology, ranks: 30720}]}' >"$work/node.json"
}

ulimit -v 1048576
scenario preset:frontier
expect_exit 0 "oversubscribed, ranks 0-30719" "$RANKFIT" simulate "$work/node.json" --divide --oversubscribe
expect_exit 0 "unbound, ranks 0-30719" "$RANKFIT" simulate "$work/node.json"
scenario "synthetic:package:2 numa:4 core:3840 pu:1"
expect_exit 0 "unbound, ranks 0-30719" "$RANKFIT" show --scenario "$work/node.json"
