#!/bin/bash
# guest.sh CUDA-STAND-IN-FOLDER: a site's prolog and file under real Slurm in the two-socket guest.
# shellcheck source=tests/cli/site/lib.sh
source "$RANKFIT_SOURCE/tests/cli/site/lib.sh"
step() { echo "$SECONDS s: $*"; }

# A job that finds the node busy waits up to a minute for the scheduler's next round.
is_idle() { [[ $(sinfo --noheader --format=%t) == idle ]]; }

# The emulated CPUs are slow to start the prologs.
echo "defaults: {timeout: 60}" >"$site_file"
switch_prolog_on site-prolog
show_driver_files
/rig/bin/syslogd -O "$work/syslog"

step "the safe mode moves a program that uses device SLURM_LOCALID to that device's socket"
cat >by_local_id <<'SCRIPT'
#!/bin/sh
gpu=$(echo "$CUDA_VISIBLE_DEVICES" | cut -d, -f $((SLURM_LOCALID + 1)))
[ -n "$gpu" ] && [ -z "${OMP_NUM_THREADS:-}" ] && CUDA_VISIBLE_DEVICES=$gpu exec ./app
SCRIPT
chmod +x by_local_id
by_local_id=(srun -n 4 -c 4 --gpus-per-node=4 ./by_local_id)
expect_equal "$("${by_local_id[@]}" | sort | xargs)" "0 12-15 0 1 8-11 1 2 4-7 2 3 0-3 3"
await grep -q 'rankfit: .* mode=safe safe_local=2>4/4 safe="moved 0:0-3>12-15 3:12-15>0-3"' syslog

step "show holds the driver's files against the driver"
expect_exit 0 "the files agree with the driver on every ordinal" rankfit show --verbose
STAND_IN_GPUS=0000:43:00.0,0000:83:00.0,0000:44:00.0,0000:84:00.0 expect_exit 1 \
  "warning gpus-disagree, rank 0: ordinal 1 is 0000:83:00.0 to the driver, and 0000:44:00.0" rankfit show --check

step "a broken site file stops no job"
echo "defaults: {reserved: 0}" >"$site_file"
await is_idle
expect_equal "$("${by_local_id[@]}" | sort | xargs)" "0 0-3 0 1 8-11 1 2 4-7 2 3 12-15 3"
await grep -q "unchanged=.*did you mean 'reserve'" syslog
umount /proc/driver

step "the full mode works with one thread a core, and leaves no memory behind"
echo "defaults: {timeout: 60, prolog: full}" >"$site_file"
await is_idle
expect_equal "$(srun --exclusive -n 4 -c 2 --gpus-per-node=4 --hint=nomultithread ./app | sort | xargs)" \
  "0 8,10 0 1 12,14 1 2 0,2 2 3 4,6 3"
# shellcheck disable=SC2016
sockets=(sh -c 'numactl --show | sed -n "s/^\(nodebind\|membind\): //p" | xargs echo "$SLURM_PROCID"')
await is_idle
expect_equal "$(srun -n 2 -c 8 --gpus-per-task=2 --mem-bind=local "${sockets[@]}" | grep -v rankfit: | sort | xargs)" \
  "0 0 0 1 1 1"
await is_idle
expect_equal "$(srun -n 2 -c 8 --gpus-per-task=2 --mem-bind=local rankfit run -- "${sockets[@]}" |
  grep -v rankfit: | sort | xargs)" "0 1 1 1 0 0"
await is_idle

cat >"$site_file" <<'YAML'
schema: 1
defaults: {timeout: 60, prolog: full}
nodes:
  - match: {host: "local*", gpus: 4}
    reserve: 0,8
YAML

step "two half-node jobs stay apart"
touch one two
srun -n 2 -c 4 --gpus-per-node=2 ./app "${until_released[@]}" >one &
first=$!
srun -n 2 -c 4 --gpus-per-node=2 ./app "${until_released[@]}" >two &
second=$!
await has_lines 2 one
await has_lines 2 two
touch released
wait $first $second
cat one two
cpus=$(cut -d' ' -f2 one two | tr , '\n' | while IFS=- read -r from to; do seq "$from" "${to:-$from}"; done)
expect_equal "$(sort -n <<<"$cpus" | uniq -d)" ""
expect_equal "$(grep -cxE '0|1|8|9' <<<"$cpus")" 0
expect_equal "$(cut -d' ' -f3 one two | sort | xargs)" "0 1 2 3"

step "a plain srun lands as plan says, on a partition of whole nodes"
scontrol update PartitionName=test OverSubscribe=EXCLUSIVE
wanted=$(planned -n 4)
echo "$wanted"
expect_equal "$wanted" "$(RANKFIT_CONFIG='' planned -n 4 --reserve 0,8)"
await is_idle
expect_equal "$(srun -n 4 ./app | sort)" "$wanted"

step "a user can opt out"
await is_idle
expect_equal "$(bash -c "$(documented sites.md RANKFIT_OFF=1)" | cut -d' ' -f2- | uniq)" "0-15 all"
await is_idle
expect_equal "$(srun -n 4 --cpu-bind=cores ./app | cut -d' ' -f3 | uniq)" all

step "show --job names the fault of a running job, and its line passes"
rm released
: >running
await is_idle
srun -n 4 --gpus-per-node=4 --cpu-bind=map_cpu:2,3,4,5 numactl --membind=1 ./app "${until_released[@]}" >running &
job_process=$!
await has_lines 4 running
job=$(squeue --noheader --states=running --format=%i)
table=$(bash -c "$(documented show.md "srun --overlap" | sed "s/4711/$job/g")")
echo "$table"
for finding in "shared-core, ranks 0-3" "gpu-remote, ranks 0-1" "memory-remote, ranks 0-3"; do
  expect_in "$table" "warning $finding"
done
expect_exit 1 "4 ranks on 1 node" rankfit show --pid $job_process --check

step "show --node finds a second step on the same cores"
srun --overlap --jobid "$job" -n 1 --cpu-bind=map_cpu:4 ./app "${until_released[@]}" >>running &
await has_lines 5 running
node=$(rankfit show --node --check) && fail "$node"
expect_in "$node" "warning launches-share-core, ranks 2-3: they share the cores of CPUs 4-5 with Slurm step $job.2"
expect_in "$node" "runs 2 launches"
touch released
wait $job_process $!
await is_idle
expect_exit 0 "No warnings." bash -c "$(suggested_line "$table")"
step "done"
