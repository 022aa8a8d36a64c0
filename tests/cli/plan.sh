#!/bin/bash
# The plan command: its formats and its hostfiles.
# shellcheck source=tests/support/lib.sh
source "$RANKFIT_SOURCE/tests/support/lib.sh"

plan() { "$RANKFIT" plan --topology preset:juwels-booster "$@"; }

expect_equal "$(plan --format json | jq -c '.schema, (.ranks[0] | del(.gpus[].uuid, .gpus[].numa, .nics[].mbps))')" '1
{"rank":0,"host":"node0","local_rank":0,"cpus":[18,19,20,21,22,23,66,67,68,69,70,71],"numa":[3],"memory_nodes":[3],"gpus":[{"id":"0000:03:00.0","ordinal":0,"distance":"local"}],"nics":[{"name":"mlx5_0","pci":"0000:04:00.0","path":"PIX"}]}'
expect_equal "$(plan --format json | jq -c '.findings[0] | [.code, .severity, .ranks]')" '["idle-cores","note",[0,1,2,3]]'
expect_in "$(plan --format YAML)" $'ranks:\n  - {rank: 0, host: "node0", local_rank: 0, cpus: [18, '
expect_in "$(plan --format svg)" "</svg>"
expect_equal "$(RANKFIT_TOPOLOGY=preset:juwels-booster "$RANKFIT" plan)" "$(plan)"
expect_equal "$(plan --gpus ' C4:00.0, 00000000:03:00.0' --cpus '0 - 47')" "$(plan --gpus 0000:03:00.0,0000:c4:00.0 --cpus 0-47)"

expect_in "$(plan --nodes 1000)" "node[0-999]: 1000 nodes alike with 4 ranks each"
expect_equal "$(plan --nodes 3 --all | grep -c RANK)" 3
expect_equal "$(plan --gpus-per-rank all --nics-per-rank all | awk 'length > 100')" ""

printf '\xef\xbb\xbf# two kinds\r\ngpu01 slots=2\r\n\r\nfat topology=preset:frontier\r\n' >"$work/hosts"
expect_equal "$(plan --hostfile "$work/hosts" --format json | jq -c '[.ranks | group_by(.host)[] | [.[0].host, length]]')" '[["fat",8],["gpu01",2]]'
expect_exit 2 "not both" plan --hostfile "$work/hosts" --nodes 2
echo "a slot=2" >"$work/hosts"
expect_exit 2 "$work/hosts: line 1: 'slot'" plan --hostfile "$work/hosts"
