#!/bin/bash
# guest.sh PROBE: rankfit run and the exported forms on the real kernel of the two-socket guest,
# whose layout is in tests/rigs/qemu/run.sh. One boot serves all, since it is slow.
# shellcheck source=tests/cli/run/guest/lib.sh
source "$RANKFIT_SOURCE/tests/cli/run/guest/lib.sh"
cgroups=/sys/fs/cgroup
run=("$RANKFIT" run --report)

step() { echo "$SECONDS s: $*"; }

# shellcheck source=tests/cli/run/guest/pods.sh
source "$RANKFIT_SOURCE/tests/cli/run/guest/pods.sh"

step "ranks sit on their GPU's socket, and so do their pages"
launch mpiexec.openmpi -n 4 "${run[@]}" -- "$probe"
expect_placed 4
holds 'all(if .gpus < "0000:80" then .cpus[0] >= 8 and .pages == [1]
           else .cpus[-1] < 8 and .pages == [0] end)'
holds 'all((.cpus | length == 4) and .env.OMP_NUM_THREADS == "2" and .policy == "default")'

step "each memory policy replaces an inherited one"
launch numactl --membind=2 mpiexec.mpich -n 4 "${run[@]}" --mem local --set ucx -- "$probe"
expect_equal "$(each '.gpus, .mask')" "${STAND_IN_GPUS//,/ } 8-11 12-15 0-3 4-7"
expect_equal "$(each '.policy, .pages')" "bind:1 bind:1 bind:0 bind:0 [1] [1] [0] [0]"
expect_equal "$(each .env.UCX_NET_DEVICES)" "eth0 eth0 eth1 eth1"
launch numactl --membind=2 "${run[@]}" --mem preferred -- "$probe"
expect_equal "$(each '.policy, .pages')" "prefer:1 [1]"
launch "${run[@]}" --gpus-per-rank all --mem interleave -- "$probe"
expect_equal "$(each '.mask, .policy, .pages')" "0-15 interleave:0-1 [0,1]"
launch numactl --membind=2 "${run[@]}" -- "$probe"
expect_equal "$(each .pages)" "[2]"

step "the launcher's default of one core a rank is kept, and remarked on once"
launch mpiexec.openmpi -n 2 "$RANKFIT" run -- "$probe"
expect_equal "$(each '.mask, .gpus')" "0-1 2-3 0000:83:00.0 0000:84:00.0"
expect_equal "$(grep -c 'add --bind-to none' "$work/errors")" 1

step "GPUs that are given to each rank draw the ranks to them"
# shellcheck disable=SC2016
launch mpiexec.mpich -n 2 sh -c 'CUDA_VISIBLE_DEVICES=$((3 - 3 * PMI_RANK)) exec "$@"' - \
  "${run[@]}" -- "$probe"
expect_equal "$(each '.mask, .gpus')" "0-7 8-15 0000:84:00.0 0000:43:00.0"

step "nothing leaves the job's cpuset, or a rank's own"
echo +cpuset >$cgroups/cgroup.subtree_control
# cpuset NAME CPUS MEMORY-NODES
cpuset() {
  mkdir "$cgroups/$1"
  echo "$2" >"$cgroups/$1/cpuset.cpus"
  echo "$3" >"$cgroups/$1/cpuset.mems"
}
# shellcheck disable=SC2016
enter=(sh -c 'echo $$ >"/sys/fs/cgroup/$0$PMI_RANK/cgroup.procs" && exec "$@"')
cpuset job 4-11 0-1
launch "${enter[@]}" job taskset -c 4-5 mpiexec.mpich -n 4 "${run[@]}" --cpus all -- "$probe"
expect_placed 4
expect_equal "$(each .mask)" "8-9 10-11 4-5 6-7"
cpuset rank0 2-5 0
cpuset rank1 10-15 0
launch mpiexec.mpich -n 2 "${enter[@]}" rank "${run[@]}" --cpus all --mem local -- "$probe"
expect_placed 2
expect_equal "$(each .mask)" "2-5 10-15"
holds '.[0].gpus > "0000:80" and .[1].gpus < "0000:80"'

step "a memory policy that the cpuset forbids is a warning, and is not set"
expect_equal "$(each '.policy, .pages')" "bind:0 default [0] [0]"
expect_in "$(<"$work/errors")" "memory-refused on localhost, local rank 1"

step "coupled programs land as plan previews them"
as_a_user
ln -s "$(command -v mpiexec.openmpi)" bin/mpirun
launch_documented jobs.md "-- ./model : -n 2"
expect_coupled_job

step "a farm with more tasks than slots, of which some are killed"
# shellcheck disable=SC2016
task='mkdir "in$RANKFIT_SLOT" && ./task && rmdir "in$RANKFIT_SLOT" && { [ $(($0 % 3)) != 0 ] || kill -KILL $$; }'
tasks=()
for number in {1..9}; do
  rankfit run --farm auto -- sh -c "$task" "$number" >>"$work/tasks" &
  tasks+=("$!")
done
for pid in "${tasks[@]}"; do
  status=0
  wait "$pid" 2>/dev/null || status=$?
  echo "$status" >>"$work/statuses"
done
expect_equal "$(xargs <"$work/statuses")" "0 0 137 0 0 137 0 0 137"
launch cat "$work/tasks"
expect_equal "$(of_ranks 'length, (map("\(.mask)@\(.gpus)") | unique | join(" "))' | xargs)" \
  "9 0-3@0000:83:00.0 12-15@0000:44:00.0 4-7@0000:84:00.0 8-11@0000:43:00.0"

step "tasks that are MPI jobs divide their slots"
launch_documented jobs.md "--farm 2 --gpus-per-rank 2"
expect_equal "$(of_ranks 'length, (map("\(.mask)@\(.gpus)/\(.env.OMP_NUM_THREADS)") | unique | join(" "))' | xargs)" \
  "8 0-3@0000:83:00.0/2 12-15@0000:44:00.0/2 4-7@0000:84:00.0/2 8-11@0000:43:00.0/2"

step "a run inside a run stays in its share, though Open MPI binds to the first cores"
launch rankfit run --gpus-per-rank 2 --gpus 43:00.0,44:00.0 -- mpirun -n 2 rankfit run -- ./app
expect_equal "$(each '.mask, .gpus, .env.OMP_NUM_THREADS')" "8-11 12-15 0000:43:00.0 0000:44:00.0 2 2"

step "Slurm"
"$RANKFIT_SOURCE/tests/rigs/slurm/run.sh" "$RANKFIT_SOURCE/tests/cli/run/guest/slurm.sh" "$probe"

step "with a core offline, OS numbers differ from logical ones for cores and threads alike"
for cpu in 2 3; do echo 0 >/sys/devices/system/cpu/cpu$cpu/online; done
expect_export_lands rankfile -n 4
expect_export_lands hydra -n 4
expect_export_lands hydra -n 4 --no-smt
step "done"
