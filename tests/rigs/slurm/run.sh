#!/bin/bash
# run.sh COMMAND...
# Runs COMMAND beside a Slurm of its own, and exits with its status; or with 77 if this machine
# cannot run one. The cluster is this machine with four GPUs that are only device files. It lives in
# a network namespace with nothing but loopback, and is gone afterwards.
#
# SLURM_RIG_NODE replaces the node's CPU layout, such as "CPUs=8" for more CPUs than there are.
# SLURM_RIG_NODES=N makes the nodes node0, node1 and so on instead, two to a leaf switch.
# Open MPI programs need srun --mpi=pmix, and MPICH programs --mpi=pmi2.
set -euo pipefail
PATH=$PATH:/usr/sbin

if [[ ${1:-} != --inside ]]; then
  if ! hash slurmctld slurmd srun munged ip || [[ $EUID != 0 ]] || ! unshare --net true; then
    echo "skipped: Slurm needs root, a network namespace, slurmctld, slurmd, slurm-client and munge"
    exit 77
  fi
  exec unshare --net "$0" --inside "$@"
fi
shift

nodes=("$(hostname -s)")
[[ -z ${SLURM_RIG_NODES:-} ]] || mapfile -t nodes < <(seq -f node%g 0 $((SLURM_RIG_NODES - 1)))
cluster=$(mktemp -d)
daemons=()
# Asked to end, slurmd can wait for ever on a munged that is ending too.
stop() {
  { kill -KILL "${daemons[@]}" && wait; } 2>/dev/null || true
  rm -rf "$cluster"
}
trap stop EXIT

start() {
  "$@" &>>"$cluster/$1.log" </dev/null &
  daemons+=("$!")
}

await() {
  local deadline=$((SECONDS + 120))
  until "$@"; do
    ((SECONDS < deadline)) || { tail "$cluster"/*.log >&2 && exit 1; }
    sleep 0.2
  done
}

node_is_idle() { [[ $(sinfo --noheader --format=%t 2>/dev/null) == idle ]]; }

configure() {
  local host gpu layout index
  host=$(hostname -s)
  layout=${SLURM_RIG_NODE:-$(slurmd -C | sed -n 's/^NodeName=[^ ]* \(.*\) RealMemory.*/\1/p')}
  for gpu in 0 1 2 3; do mknod "$cluster/gpu$gpu" c 1 3; done
  echo "Name=gpu File=$cluster/gpu[0-3]" >"$cluster/gres.conf"
  # No cgroup is used, but with the default plugin slurmd would ask systemd for one.
  echo "CgroupPlugin=cgroup/v1" >"$cluster/cgroup.conf"
  cat >"$SLURM_CONF" <<END
ClusterName=rankfit
SlurmctldHost=$host(127.0.0.1)
PartitionName=test Nodes=ALL Default=YES
GresTypes=gpu
SelectType=select/cons_tres
SelectTypeParameters=CR_Core
SchedulerParameters=batch_sched_delay=0,bf_interval=1
TaskPlugin=task/affinity
ProctrackType=proctrack/linuxproc
SlurmdParameters=config_overrides
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
MessageTimeout=60
SlurmUser=root
AuthInfo=socket=$cluster/munge
StateSaveLocation=$cluster/state
SlurmdSpoolDir=$cluster/spool-%n
TmpFS=$cluster/tmp-%n
SlurmctldPidFile=$cluster/slurmctld.pid
SlurmdPidFile=$cluster/slurmd-%n.pid
END
  for index in "${!nodes[@]}"; do
    echo "NodeName=${nodes[index]} NodeHostname=$host NodeAddr=127.0.0.1 Port=$((6818 + index))" \
      "$layout Gres=gpu:4"
  done >>"$SLURM_CONF"
  ((${#nodes[@]} > 1)) || return 0
  echo "TopologyPlugin=topology/tree" >>"$SLURM_CONF"
  for ((index = 0; index < ${#nodes[@]}; index += 2)); do
    echo "SwitchName=leaf$((index / 2)) Nodes=$(IFS=, && echo "${nodes[*]:index:2}")"
  done >"$cluster/topology.conf"
  echo "SwitchName=spine Switches=leaf[0-$((index / 2 - 1))]" >>"$cluster/topology.conf"
}

# The variables of a job that this runs in would send srun to look for it here.
unset "${!SLURM_JOB@}" "${!SLURM_STEP@}"
export SLURM_CONF=$cluster/slurm.conf
chmod 755 "$cluster"
ip link set lo up
ip address add 127.0.0.2/8 dev lo # without a second address, getaddrinfo gives Slurm none
configure

mungekey --create --keyfile="$cluster/key"
start munged --foreground --force --socket="$cluster/munge" --key-file="$cluster/key" \
  --pid-file="$cluster/munged.pid" --seed-file="$cluster/seed"
await test -S "$cluster/munge"
start slurmctld -D
for node in "${nodes[@]}"; do mkdir -m 1777 "$cluster/tmp-$node"; done # PMIx needs one for each
for node in "${nodes[@]}"; do start slurmd -D -N "$node"; done
await node_is_idle
"$@"
