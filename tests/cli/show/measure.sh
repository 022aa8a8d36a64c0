#!/bin/bash
# measure.sh CUDA-STAND-IN-FOLDER HIP-STAND-IN-FOLDER: `rankfit show --measure`, with two of this
# machine's CPUs as two sockets. benchmarks/measure has the real rates.
# shellcheck source=tests/cli/show/lib.sh
source "$RANKFIT_SOURCE/tests/cli/show/lib.sh"
need_two_cores
cd "$work"
mapfile -t cpus < <("$RANKFIT" topo --format json | jq '.allowed[0], .allowed[-1]')

put() { mkdir -p "$(dirname "$1")" && echo "$2" >"$1"; }
# describe_machine VENDOR: the GPUs 01 and 03 are on the first socket, and 02 and 04 on the second.
describe_machine() {
  local system=node/sys/devices/system gpu socket
  put $system/cpu/online "${cpus[0]},${cpus[1]}"
  for socket in 0 1; do
    put "$system/cpu/cpu${cpus[socket]}/topology/thread_siblings_list" "${cpus[socket]}"
    put "$system/cpu/cpu${cpus[socket]}/topology/core_siblings_list" "${cpus[socket]}"
    put $system/node/node$socket/cpulist "${cpus[socket]}"
  done
  for gpu in 1 2 3 4; do
    put node/sys/bus/pci/devices/00f0:0$gpu:00.0/class 0x030200
    put node/sys/bus/pci/devices/00f0:0$gpu:00.0/vendor "$1"
    put node/sys/bus/pci/devices/00f0:0$gpu:00.0/numa_node $(((gpu + 1) % 2))
  done
}

# measure OPTION CPU...: a rank on each of the CPUs, which sees only the GPU with its number.
measure() {
  local rank=0 cpu
  for cpu in "${@:2}"; do
    LOCAL_RANK=$rank LOCAL_WORLD_SIZE=$(($# - 1)) TORCHELASTIC_RUN_ID=measure$$ CUDA_VISIBLE_DEVICES=$rank \
      taskset -c "$cpu" "$RANKFIT" show --measure "$1" &
    rank=$((rank + 1))
  done
  wait
}

export RANKFIT_TOPOLOGY=$work/node STAND_IN_GPUS=00f0:01:00.0,00f0:02:00.0,00f0:03:00.0,00f0:04:00.0
export SLURM_MEM_PER_NODE=4096

echo "Ranks on the far socket gain"
describe_machine 0x10de
table=$(LD_LIBRARY_PATH=$1 STAND_IN_NEAR_CPUS=${cpus[0]},${cpus[1]} measure --all "${cpus[1]}" "${cpus[0]}")
for direction in to from; do
  grep -qE "^$direction GPU, mean .* \+[0-9]+%$" <<<"$table" || fail "$table"
done
expect_in "$table" "rankfit's binding is faster"
expect_in "$table" "the job has little memory free"

echo "A slow link is a warning, and a GPU that is full or busy a note"
describe_machine 0x1002
json=$(LD_LIBRARY_PATH=$2 STAND_IN_STATES=,slow,full,busy measure --format=json "${cpus[@]}" "${cpus[@]}")
said() { jq -r --arg code "$1" '.findings[] | select(.code == $code) | "\(.severity) \(.ranks) \(.message)"' <<<"$json"; }
expect_in "$(said rank-slow)" "warning [1] copies to their GPU reach 1."
expect_in "$(said not-measured)" "note [2] copies to and from their GPU are not measured: other programs hold most"
expect_in "$(said not-measured)" "note [3] copies to and from their GPU are not measured: libamdhip64"
expect_equal "$(jq -c '[.measured_ranks[] | has("to_gpu")], [.measured[] | select(.what != "memory").gain]' <<<"$json" | xargs)" \
  "[true,true,false,false] [null,null,null,null]"

echo "The README's line for users with GPUs"
PATH=$(dirname "$RANKFIT"):$PATH LD_LIBRARY_PATH=$2 \
  bash -c "$(grep -o '(rankfit topo;[^`]*' "$RANKFIT_SOURCE/README.md")"
expect_in "$(<rankfit-report.txt)" "4 of 4 GPUs have a rank"
expect_in "$(<rankfit-report.txt)" "from GPU, mean"
