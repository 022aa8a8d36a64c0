#!/bin/bash
# The corpus's independent judge on its training jobs, and its real descriptions of networks.
# shellcheck source=tests/support/lib.sh
source "$RANKFIT_SOURCE/tests/support/lib.sh"
need_corpus

python3 "$RANKFIT_CORPUS/check/mesh" "$RANKFIT" "$RANKFIT_CORPUS/traffic/meshes.json"

# hosts_in FILE
hosts_in() {
  "$RANKFIT" order --mesh dp=2 --ranks-per-node 1 --format json \
    --topology-conf <(gzip -cdf "$RANKFIT_CORPUS/traffic/networks/$1") | jq '.hosts + .left_out | length'
}
expect_equal "$(hosts_in cyclecloud-block.conf)" 72
expect_equal "$(hosts_in slurm-man-topology.yaml)" 4
expect_equal "$(hosts_in slurm-unbalanced.conf)" 10000
expect_equal "$(hosts_in topograph-block.conf)" 96
# Of its 122 names, "localhost" and "ubuntu" are those of hosts that were never named.
expect_equal "$(hosts_in topograph-ibnetdiscover.out.gz)" 120
