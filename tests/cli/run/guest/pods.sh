# shellcheck shell=bash
# Sourced by guest.sh: real cgroups as Kubernetes makes them, with a quota and no cpuset.
pods=/sys/fs/cgroup/pods
echo +cpu >/sys/fs/cgroup/cgroup.subtree_control
mkdir -p "$pods/pod"
echo +cpu >"$pods/cgroup.subtree_control"
echo "650000 100000" >"$pods/cpu.max"
echo "1200000 100000" >"$pods/pod/cpu.max"
in_pod() { sh -c 'echo $$ >"$0" && exec "$@"' "$pods/pod/cgroup.procs" "$@"; }

step "ranks share the quota of the tightest ancestor"
launch in_pod mpiexec.mpich -n 2 "$RANKFIT" run -- "${probe:?}"
expect_apart 2
expect_equal "$(each .env.OMP_NUM_THREADS)" "3 3"
OMP_NUM_THREADS=8 expect_exit 1 "warning threads-throttled" in_pod "$RANKFIT" show --check

step "a pod with some of the GPUs gets their NUMA node, and no particular cores"
STAND_IN_GPUS=0000:43:00.0,0000:44:00.0 launch in_pod mpiexec.mpich -n 2 "$RANKFIT" run -- "$probe"
expect_equal "$(each '.mask, .env.OMP_NUM_THREADS')" "8-15 8-15 2 2"
