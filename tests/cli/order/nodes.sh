#!/bin/bash
# rankfit order on whole nodes, and rankfit run applying the order.
# shellcheck source=tests/support/lib.sh
source "$RANKFIT_SOURCE/tests/support/lib.sh"
cd "$work"
unset RANKFIT_TOPOLOGY
printf 'SwitchName=%s Nodes=%s\n' s0 'n[1,3]' s1 'n[2,4]' '<s2>' n5 >topology.conf
order() { "$RANKFIT" order --topology-conf topology.conf "$@"; }
# json FILTER OPTION...
json() { order --format json "${@:2}" | jq -c "$1"; }
job=(--mesh "dp=2,tp=4" --ranks-per-node 2)

expect_equal "$(json '[.hosts[0:2], .hosts[2:] | sort] | sort' "${job[@]}")" '[["n1","n3"],["n2","n4"]]'
expect_equal "$(json '[.left_out, .mesh, (.axes[1] | .kept, .spanning_before, .spanning_after)]' "${job[@]}" --nodelist 'n[1-5]')" \
  '[["n5"],{"dp":2,"tp":4},true,[2],[0]]'
expect_equal "$(json '[.before, .after | .bytes_by_level]' "${job[@]}" --nodelist 'n[1-4]' --axis-bytes dp=1,tp=1k)" "[[8,4000],[4000,8]]"
expect_exit 0 "1 host left out: n5" order "${job[@]}" --check
expect_exit 1 "1 group to keep together cannot stay inside one leaf switch" order "${job[@]}" --nodelist 'n[2-5]' --check
expect_exit 0 "" order "${job[@]}" --nodelist 'n[2-5]' --check --keep-together none
expect_equal "$(json .mesh --mesh dp,tp=2 --ranks-per-node 2)" '{"dp":5,"tp":2}'
expect_equal "$(json '[.before, .after | .bytes_by_level[1]]' --grid 8 --whole-nodes --ranks-per-node 2 --nodelist 'n[1-4]')" "[6,2]"
expect_exit 0 "no network is known" "$RANKFIT" order "${job[@]}"

order --mesh pp=5 --ranks-per-node 1 --format svg -o nodes.svg
python3 -c 'import sys, xml.dom.minidom as xml; xml.parse(sys.argv[1])' nodes.svg
expect_equal "$("$RANKFIT" order --megatron pp=4,ep=32 -n 256 --ranks-per-node 4 --format svg \
  --topology-conf "$RANKFIT_SOURCE/docs/examples/topology.yaml")" "$(<"$RANKFIT_SOURCE/docs/nodes.svg")"

expect_exit 2 "n6, n7" order "${job[@]}" --nodelist 'n[4-7]'
expect_exit 2 "do not fill whole nodes of 3" order --mesh dp=8 --ranks-per-node 3
expect_exit 2 "with --ranks-per-node" order --mesh dp=8
expect_exit 2 "need --mesh or --megatron" order --grid 4 --ranks-per-node 1 --check

# An allocation gives the hosts, and a node's tasks or else its GPUs.
in_allocation() { SLURM_JOB_NODELIST='n[1-4]' json '[.ranks_per_node, .mesh.dp]' --mesh dp; }
expect_equal "$(SLURM_NTASKS=12 SLURM_TASKS_PER_NODE='3(x4)' in_allocation)" "[3,12]"
expect_equal "$(SLURM_NTASKS=4 SLURM_TASKS_PER_NODE='1(x4)' SLURM_GPUS_PER_NODE=h100:8 in_allocation)" "[8,32]"

order "${job[@]}" --nodelist 'n[1-4]' --format nodes -o hosts
order "${job[@]}" --nodelist 'n[1-4]' --format json -o order.json
expect_equal "$(for host in $(<hosts); do
  RANKFIT_NODE_NAME=$host order "${job[@]}" --nodelist 'n[1-4]' --format node-rank
done | xargs)" "0 1 2 3"
RANKFIT_NODE_NAME=n5 expect_exit 2 "'n5', is not among the order's 4 hosts" order "${job[@]}" --format node-rank

# worker NODE WORLD_SIZE OPTION...: what a node's only worker is told under torchrun.
worker() {
  env RANKFIT_NODE_NAME="$1" TORCHELASTIC_RUN_ID=nodes RANK=0 GROUP_RANK=0 LOCAL_RANK=0 LOCAL_WORLD_SIZE=1 \
    WORLD_SIZE="$2" "$RANKFIT" run --quiet "${@:3}" -- printenv RANK GROUP_RANK MASTER_ADDR | xargs
}
for file in hosts order.json; do
  expect_equal "$(worker "$(sed -n 3p hosts)" 4 --node-order $file)" "2 2 $(head -1 hosts)"
done
expect_exit 125 "is not among the order's" worker n5 4 --node-order hosts --best-effort
expect_exit 125 "the job has 5 ranks" worker n1 5 --node-order hosts
printf '%s\n' n1 n2 N1 n3 >twice
expect_exit 125 "listed twice" worker n2 4 --node-order twice
expect_exit 125 "only the ranks of torchrun and srun" "$RANKFIT" run --node-order hosts -- true
