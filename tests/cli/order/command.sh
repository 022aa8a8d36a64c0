#!/bin/bash
# rankfit order: its sources of traffic and slots, its formats, and its refusals.
# shellcheck source=tests/support/lib.sh
source "$RANKFIT_SOURCE/tests/support/lib.sh"
cd "$work"
unset RANKFIT_TOPOLOGY
order() { "$RANKFIT" order "$@"; }
# json FILTER OPTION...
json() { order --format json "${@:2}" | jq -c "$1"; }

printf 'leaf.%s\n' a a b b >slots
printf '\xef\xbb\xbffrom;to;bytes\r\n0;2;3\r\n3;1;5\r\n' >pairs.csv
expect_equal "$(json '[.schema, .before, .after, (.slots | .[0] - .[2] | fabs)]' --traffic pairs.csv --slots slots --distances 2,7,9)" \
  '[1,{"cost":56,"inter_node_bytes":8,"worst_node_bytes":8},{"cost":16,"inter_node_bytes":0,"worst_node_bytes":0},1]'
expect_exit 0 "costs 99% less" order --traffic <(cat pairs.csv) --slots slots --effort high --minimize total
expect_equal "$(json .after.inter_node_bytes --grid 2x6 --ranks-per-node 4 --effort high)" 8
expect_exit 0 "There is nothing to gain" order --grid 4 --slots slots
expect_exit 0 "There is nothing to gain" order --grid 1 --ranks-per-node 1 --format cray
expect_exit 0 "no traffic is given for 2 of the 6 ranks" order --traffic pairs.csv -n 6 --ranks-per-node 2
expect_exit 0 "slots: [0, 1, 2, 3]" order --grid 4 --slots slots --format yaml

between() { json .before.inter_node_bytes --grid 2x4 --ranks-per-node 4 "$@"; }
expect_equal "$(between) $(between --periodic) $(between --periods 0,1) $(between --column-major) $(between --face-bytes 10,1)" "8 16 8 4 80"

# Monitoring files go by their prefix, their folder, or any one of them.
mkdir runs
for rank in 0 1 2 3; do
  printf '# POINT TO POINT\nE\t%d\t%d\t10 bytes\t1 msgs sent\n' $rank $((rank ^ 2)) >runs/my.run.$rank.prof
done
for name in runs runs/my.run runs/my.run.2.prof; do
  expect_equal "$(json '[.before, .after | .inter_node_bytes]' --traffic $name --slots slots)" "[40,0]"
done
touch runs/other.0.prof
expect_exit 2 "has the runs 'my.run' and 'other'" order --traffic runs --slots slots
rm runs/my.run.3.prof
expect_exit 2 "my.run.1.prof: line 2: there is no rank 3" order --traffic runs/my.run --slots slots
rm runs/my.run.1.prof
expect_exit 2 "file of rank 1 is missing" order --traffic runs/my.run --slots slots

# The switches come from topology.conf: the ends of this chain are under one.
printf 'SwitchName=s%s Nodes=%s\n' 0 'n[1,4]' 1 'n[2-3]' >topology.conf
printf 'n%s slots=1\n' 1 2 3 4 >hosts
for hosts in "--nodelist n[1-4] --ranks-per-node 1" "--hostfile hosts --topology preset:frontier"; do
  read -ra words <<<"$hosts"
  expect_equal "$(json '[.before.cost, .after.cost]' --grid 4 --topology-conf topology.conf "${words[@]}")" "[1400,1000]"
done
expect_equal "$(order --grid 3 --topology-conf topology.conf --ranks-per-node 1 --format slurm | xargs)" "n1 n4 n2"
expect_exit 2 "n5" order --grid 2 --topology-conf topology.conf --nodelist 'n[4-5]' --ranks-per-node 1

# A plan's slots keep their cores.
frontier=(--topology preset:frontier --reserve "0,8,16,24,32,40,48,56")
expect_equal "$(order --grid 8 --periodic "${frontier[@]}" --format rankfile | cut -d' ' -f3)" \
  "$(json '.slots[]' --grid 8 --periodic "${frontier[@]}" | while read -r slot; do
    "$RANKFIT" plan "${frontier[@]}" --format rankfile 2>/dev/null | sed -n "$((slot + 1))s/.* //p"
  done)"
expect_exit 0 "a host file cannot order the ranks inside a host" order --grid 8 --periodic "${frontier[@]}" --format hydra
expect_exit 0 "There is nothing to gain: no host file" order --grid 8 --periodic "${frontier[@]}" --format slurm
expect_exit 0 "16 ranks on 4 nodes" order --grid 4x4 "${frontier[@]}" --ranks-per-node 4
expect_exit 0 "no real names" order --grid 4x4 --ranks-per-node 4 --format slurm

order --grid 2x4 --ranks-per-node 4 --format cray -o MPICH_RANK_ORDER
expect_equal "$(jq -sRc 'split("\n")[:2] | map(split(",") | map(tonumber) | sort) | sort' MPICH_RANK_ORDER)" "[[0,1,4,5],[2,3,6,7]]"

# Red cells are pairs between nodes, each drawn twice: four before and two after, and the legend's.
order --grid 2x4 --ranks-per-node 4 --format svg -o order.svg
python3 -c 'import sys, xml.dom.minidom as xml; xml.parse(sys.argv[1])' order.svg
expect_equal "$(grep -c '#d1242f' order.svg)" 13
expect_in "$(<order.svg)" "After: 4 B between nodes"
expect_equal "$(order --grid 8x8 --ranks-per-node 16 --format svg)" "$(<"$RANKFIT_SOURCE/docs/order.svg")"

expect_exit 2 "with one of --traffic FILE, --grid" order --slots slots
expect_exit 2 "with one of --traffic FILE, --grid" order --slots slots --grid 4 --traffic pairs.csv
expect_exit 2 "need --grid" order --slots slots --traffic pairs.csv --periodic
expect_exit 2 "cannot be combined with another description" order --grid 4 --slots slots --nodes 2
expect_exit 2 "need a machine to plan on" order --grid 4 --slots slots --no-smt
expect_exit 2 "6 ranks and there are 4 slots" order --grid 2x3 --slots slots
expect_exit 2 "the traffic has 6 ranks, and -n is 4" order --grid 2x3 -n 4 --ranks-per-node 2
expect_exit 2 "6 ranks do not fit on 2 nodes with 2 each" order --grid 2x3 --nodes 2 --ranks-per-node 2
expect_exit 2 "3 distances are needed" order --grid 4 --slots slots --distances 1,2
expect_exit 2 "--distances: '1.5' is not a whole number" order --grid 4 --slots slots --distances 1,1.5,2
expect_exit 2 "missing.mtx: cannot open" order --traffic missing.mtx --slots slots
expect_exit 2 "pairs.csv: line 1: 'from;to;bytes' is not an address" order --grid 4 --slots pairs.csv
expect_exit 2 "limit of 4194304" order --grid 4096x4096 --ranks-per-node 8
