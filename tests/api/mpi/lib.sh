# shellcheck shell=bash
# shellcheck source=tests/support/lib.sh
source "$RANKFIT_SOURCE/tests/support/lib.sh"

# pretend MPI MACHINE DRIVER_FOLDER: ranks will find that machine, and a stand-in driver that lists
# its GPUs in reverse. They hold one CPU of this machine, which stands for the same one of that.
pretend() {
  mpi=$1
  "$RANKFIT_SOURCE/tests/rigs/mpi/run.sh" "$mpi" 1 true || exit
  cpu=$(sed -n 's/^Cpus_allowed_list:\s*\([0-9]*\).*/\1/p' /proc/self/status)
  STAND_IN_GPUS=$("$RANKFIT" topo --topology "$2" --format json |
    jq -r '[.gpus[].id] | reverse | join(",")')
  export STAND_IN_GPUS RANKFIT_TOPOLOGY=$2 LD_LIBRARY_PATH=$3
  unset CUDA_VISIBLE_DEVICES
}

# launch SLOTS PROGRAM...
launch() {
  "$RANKFIT_SOURCE/tests/rigs/mpi/run.sh" "$mpi" "$1" taskset -c "$cpu" "${@:2}"
}

# simulated SLOTS: the simulator's JSON for the same job.
simulated() {
  jq -n --argjson slots "[$1]" --arg cpu "$cpu" '{nodes: [$slots[] | {
    topology: env.RANKFIT_TOPOLOGY,
    ranks: [range(.) | {cpus: $cpu, gpus: (env.STAND_IN_GPUS | split(","))}]}]}' >"$work/job.json"
  "$RANKFIT" simulate "$work/job.json" --format json
}
