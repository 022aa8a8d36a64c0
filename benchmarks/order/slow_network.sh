#!/bin/bash
# slow_network.sh BUILD_DIR: what an order gains for 32 ranks on NODES (4) pretend nodes, whose links
# tc slows to RATE (50mbit). Prints the bytes sent and the seconds of the fastest of RUNS (3) runs.
# It needs root, Open MPI and, for the last rows, LAMMPS. All of it lives in namespaces of its own.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
if [[ ${1:-} != --inside ]]; then
  exec unshare --net --mount "$0" --inside "$(realpath "${1:?the build folder}")"
fi
build=$2
mapfile -t nodes < <(seq -f node%g 0 $((${NODES:-4} - 1)))
each=$((32 / ${#nodes[@]}))
ranks=$((${#nodes[@]} * each))
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

make_network() {
  mount -t tmpfs tmpfs /run # keeps the nodes' names from the rest of the machine
  ip link set lo up
  ip link add switch type bridge
  ip address add 10.77.0.254/24 dev switch
  ip link set switch up
  local index node
  for index in "${!nodes[@]}"; do
    node=${nodes[index]}
    ip netns add "$node"
    ip link add name "$node" type veth peer name eth0 netns "$node"
    ip link set "$node" master switch up
    ip -n "$node" address add "10.77.0.$((index + 1))/24" dev eth0
    ip -n "$node" link set lo up
    ip -n "$node" link set eth0 up
    tc qdisc add dev "$node" root tbf rate "${RATE:-50mbit}" burst 64k limit 16m
    tc -n "$node" qdisc add dev eth0 root tbf rate "${RATE:-50mbit}" burst 64k limit 16m
  done
}

bytes_sent() { ip -s -j link show master switch | jq 'map(.stats64.rx.bytes) | add'; }

# launch HOSTS ARGUMENT...: starts rank r on the host in line r of HOSTS.
launch() {
  mpiexec.openmpi --allow-run-as-root --map-by seq --hostfile "$1" -n "$ranks" --bind-to none \
    --mca plm_rsh_agent "$here/enter_node.sh" --mca plm_rsh_no_tree_spawn 1 \
    --mca orte_tmpdir_base "$work" --mca if_base_do_not_resolve 1 --mca pml "${pml:-ob1}" \
    --mca btl self,vader,tcp --mca oob_tcp_if_include 10.77.0.0/24 \
    --mca btl_tcp_if_include 10.77.0.0/24 --mca mpi_yield_when_idle 1 "${@:2}"
}

halo() { launch given "$build/benchmarks/order/bench_halo" "$@" 10 131072; }

# lammps SHAPE HOSTS [OPTION...]
lammps() {
  launch "${@:2}" lmp -in "$here/melt.lmp" -var shape "$1" -log none |
    awk '/^Loop time/ { printf "%.2f\n", $4 }'
}

# compare WHAT BEFORE AFTER: runs the two commands in turn, each of which prints its seconds.
compare() {
  local run side start seconds
  for ((run = 0; run < ${RUNS:-3}; run++)); do
    for side in 2 3; do
      start=$(bytes_sent)
      seconds=$(${!side})
      echo "$side $seconds $(($(bytes_sent) - start))"
    done
  done >runs
  sort -k1,1n -k2,2g runs | awk -v what="$1" '
    !($1 in time) { time[$1] = $2; bytes[$1] = $3 / 1e6 }
    END { printf "| %s | %.1f | %.1f | %.2f | %.2f |\n", what, bytes[2], bytes[3], time[2], time[3] }'
}

make_network
for node in "${nodes[@]}"; do
  for ((slot = 0; slot < each; slot++)); do echo "$node"; done
done >given

echo "| program on ${#nodes[@]} nodes | MB sent before | after | seconds before | after |"
echo "| --- | --- | --- | --- | --- |"
compare "halo, 4x4x2" "halo mpi open" "halo rankfit open"
compare "halo, 4x4x2, periodic" "halo mpi periodic" "halo rankfit periodic"

hash lmp || exit 0
for shape in periodic walls ball; do
  pml=ob1,monitoring lammps "$shape" given --mca pml_monitoring_enable 2 \
    --mca pml_monitoring_enable_output 3 --mca pml_monitoring_filename "$work/$shape" >/dev/null
  "$build/rankfit" order --traffic "$shape" --slots given --format slurm -o ordered
  compare "LAMMPS, $shape" "lammps $shape given" "lammps $shape ordered"
done
