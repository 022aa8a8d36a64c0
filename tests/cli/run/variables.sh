#!/bin/bash
# variables.sh PROBE: rankfit run under the launchers that are not installed, by their variables.
# shellcheck source=tests/cli/run/launchers/lib.sh
source "$RANKFIT_SOURCE/tests/cli/run/launchers/lib.sh"
need_two_cores

# as_ranks VARIABLES OPTIONS...: two ranks of rankfit run, with their number for each @.
as_ranks() {
  local rank assignments pids=() status=0
  for rank in 0 1; do
    read -ra assignments <<<"${1//@/$rank}"
    env "${assignments[@]}" "$RANKFIT" run --timeout 20 "${@:2}" &
    pids+=("$!")
  done
  for rank in 0 1; do wait "${pids[rank]}" || status=$?; done
  return "$status"
}

intel="MPI_LOCALRANKID=@ MPI_LOCALNRANKS=2 PMI_RANK=@ PMI_SIZE=2"
mvapich="MV2_COMM_WORLD_LOCAL_RANK=@ MV2_COMM_WORLD_LOCAL_SIZE=2 MV2_COMM_WORLD_RANK=@"
mvapich+=" MV2_COMM_WORLD_SIZE=2"
pals="PALS_LOCAL_RANKID=@ PALS_LOCAL_SIZE=2 PALS_RANKID=@ PMI_SIZE=2 PALS_APID=$$"
flux="FLUX_TASK_LOCAL_ID=@ FLUX_TASK_RANK=@ FLUX_JOB_SIZE=2 FLUX_JOB_NNODES=1 FLUX_JOB_ID=$$"
jsrun="JSM_NAMESPACE_LOCAL_RANK=@ JSM_NAMESPACE_LOCAL_SIZE=2 JSM_NAMESPACE_RANK=@"
jsrun+=" JSM_NAMESPACE_SIZE=2"
torchrun="LOCAL_RANK=@ LOCAL_WORLD_SIZE=2 RANK=@ WORLD_SIZE=2 TORCHELASTIC_RUN_ID=$$"
torchrun+=" MASTER_PORT=29500 OMP_NUM_THREADS=1"

horovod="HOROVOD_LOCAL_RANK=@ HOROVOD_LOCAL_SIZE=2 HOROVOD_RANK=@ HOROVOD_SIZE=2"
horovod+=" HOROVOD_GLOO_RENDEZVOUS_PORT=$$"
deepspeed="LOCAL_RANK=@ LOCAL_SIZE=2 RANK=@ WORLD_SIZE=2"

for launcher in "$intel" "$mvapich" "${mvapich//MV2/MVP}" "$pals" "$flux" "$jsrun" "$torchrun" \
  "$horovod" "$deepspeed"; do
  launch as_ranks "SLURM_JOB_ID=1 SLURM_LOCALID=0 $launcher" --report --expose own -- "$probe"
  expect_placed 2
done

# Where the program indexes by local rank, all see all, and that device is the rank's own.
for launcher in "$torchrun" "$horovod" "$deepspeed" "$pals LOCAL_RANK=@"; do
  launch as_ranks "$launcher" --gpus 83:00.0,84:00.0 -- "$probe"
  holds '.[0].gpus == .[1].gpus and all((.gpus | split(","))[.rank] == .env.RANKFIT_GPUS)'
  holds 'all(.gpus | split(",") | length == 4)'
done
expect_exit 125 "2 ranks for 1 GPU" as_ranks "$torchrun CUDA_VISIBLE_DEVICES=0" --expose ranked -- true
expect_exit 0 "see different GPUs" as_ranks "$torchrun CUDA_VISIBLE_DEVICES=@" -- true

on_two_nodes="$flux FLUX_JOB_NNODES=2 FLUX_JOB_SIZE=4"
expect_exit 125 "give --local-size" as_ranks "$on_two_nodes" -- true
launch as_ranks "$on_two_nodes" --local-size 2 -- "$probe"
expect_equal "$(each .gpus)" "0000:43:00.0 0000:44:00.0"
expect_exit 125 "PMI_RANK is set" as_ranks "PMI_RANK=@ PMI_SIZE=2" -- true
