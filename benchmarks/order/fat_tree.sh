#!/bin/bash
# fat_tree.sh BUILD_DIR: times a training step on SimGrid's fat tree, in three orders of its nodes.
# docs/performance.md explains the rows.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
rankfit=$(realpath "$1")/rankfit
hash smpicc smpirun || { echo "fat_tree.sh needs Debian's libsimgrid-dev" >&2 && exit 1; }
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
smpicc -O2 -o step "$here/training_step.c"

# Eight leaves of 16 hosts, with four links up from each. Bytes and rates are both a thousandth of a
# real job's, so the times are a real job's.
cat >platform.xml <<'END'
<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <zone id="world" routing="Full">
    <cluster id="tree" prefix="n" suffix="" radical="0-127" speed="1Gf" bw="50MBps" lat="1us"
             topology="FAT_TREE" topo_parameters="2;16,8;1,4;1,1" sharing_policy="SPLITDUPLEX"/>
  </zone>
</platform>
END
for leaf in {0..7}; do
  echo "SwitchName=leaf$leaf Nodes=n[$((16 * leaf))-$((16 * leaf + 15))]"
done >topology.conf

# hosts_under_leaves COUNT...
hosts_under_leaves() {
  local first=0 count
  for count; do
    seq -f n%g "$first" $((first + count - 1))
    first=$((first + 16))
  done
}

# seconds HOST_FILE AXIS...
seconds() {
  smpirun -np 64 -platform platform.xml -hostfile "$1" --log=root.threshold:error \
    --cfg=network/model:CM02 --cfg=smpi/simulate-computation:no ./step "${@:2}"
}

# job NAME AXES OPTION...: a row for each allocation. AXES are the arguments of the program.
job() {
  local allocation axes counts seed shuffled
  read -ra axes <<<"$2"
  for allocation in "16 16 16 16" "13 7 16 9 11 8" "13 7 16 9 11 8 12"; do
    read -ra counts <<<"$allocation"
    hosts_under_leaves "${counts[@]}" >sorted
    shuffled=$(for seed in 1 2 3; do
      python3 -c 'import random, sys; h = sys.stdin.readlines(); random.Random(sys.argv[1]).shuffle(h); print(*h, sep="", end="")' \
        "$seed" <sorted >"shuffled$seed"
      seconds "shuffled$seed" "${axes[@]}"
    done | sort -n | sed -n 2p)
    "$rankfit" order "${@:3}" -n 64 --ranks-per-node 1 --hostfile shuffled1 \
      --topology-conf topology.conf --format nodes -o ordered 2>/dev/null
    printf '| %s | %s | %.2f | %.2f | %.2f |\n' "$1" "${allocation// /, }" "$shuffled" \
      "$(seconds sorted "${axes[@]}")" "$(seconds ordered "${axes[@]}")"
  done
}

echo "| job | hosts under each leaf | shuffled | sorted by switch | rankfit |"
echo "| --- | --- | --- | --- | --- |"
job "data only" "dp:64:1:9000000" --mesh dp=64
job "4 stages" "pp:4:16:250000 dp:16:1:9000000" --mesh pp=4,dp=16
job "8 interleaved stages" "pp:8:8:4000000 dp:8:1:9000000" --mesh pp=8,dp=8 --axis-bytes pp=4G
job "4 stages with experts" "ep:8:1:170000000 pp:4:16:250000 dp:16:1:9000000 edp:2:8:9000000" \
  --megatron pp=4,ep=8
