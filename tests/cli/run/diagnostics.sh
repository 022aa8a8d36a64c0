#!/bin/bash
# diagnostics.sh PROBE: what rankfit run prints, and that printing never keeps a program from its place.
# shellcheck source=tests/cli/run/launchers/lib.sh
source "$RANKFIT_SOURCE/tests/cli/run/launchers/lib.sh"
need_two_cores
as_a_user

# ranks COUNT OPTIONS...: that many ranks of rankfit run, under Hydra's variables.
ranks() {
  local rank pids=() status=0
  for ((rank = 0; rank < $1; ++rank)); do
    MPI_LOCALRANKID=$rank MPI_LOCALNRANKS=$1 PMI_RANK=$rank PMI_SIZE=$1 I_MPI_HYDRA_UUID=$work \
      rankfit run "${@:2}" &
    pids+=("$!")
  done
  for rank in "${pids[@]}"; do wait "$rank" || status=$?; done
  return "$status"
}

placed=$(ranks 2 -- printenv RANKFIT_GPUS | sort)
mkfifo stalled unread
exec 7<>stalled 8<>unread
exec 9>unread 8<&-
dd if=/dev/zero of=stalled oflag=nonblock 2>/dev/null || true
for effort in --report "--report --best-effort"; do
  read -ra options <<<"$effort -- printenv RANKFIT_GPUS"
  expect_equal "$(ranks 2 "${options[@]}" 2>&- | sort)" "$placed"
  expect_equal "$(ranks 2 "${options[@]}" 2>/dev/full | sort)" "$placed"
  expect_equal "$(ranks 2 "${options[@]}" 2>&9 | sort)" "$placed"
  expect_equal "$( (ulimit -f 0 && ranks 2 "${options[@]}" 2>errors) | sort)" "$placed"
done
expect_equal "$(ranks 2 "${options[@]}" 2>&7 | sort)" "$placed"
expect_equal "$(rankfit run --report -- ls /proc/self/fd 2>&- <&-)" "$(ls /proc/self/fd 2>&- <&-)"

# The first rank needs more descriptors than the soft limit allows, and the program gets the old one.
expect_equal "$(ulimit -Sn 24 && ranks 40 --oversubscribe --quiet -- bash -c 'ulimit -Sn' | sort -u)" 24

# once STATUS WORDS OPTIONS...: four ranks end with STATUS, and print one line between them.
once() {
  local status=0
  ranks 4 --oversubscribe --quiet "${@:3}" 2>errors || status=$?
  expect_equal "$status, $(wc -l <errors): $(<errors)" "$1, 1: $(<errors)"
  expect_in "$(<errors)" "$2"
}
once 125 "did you mean 'first'" --expose frist -- true
once 125 "99:00.0" --gpus 99:00.0 -- true
once 0 "starting 'true' unplaced" --gpus 99:00.0 --best-effort -- true
once 127 "cannot run" -- ./absent

launch env OMP_NUM_THREADS=9999 rankfit run --gpus-per-rank 1 -- true
expect_in "$(<"$work/errors")" "omp-exceeds-share"
expect_equal "$(OMP_NUM_THREADS=9999 ranks 2 -- true 2>&1 | grep -c 'local rank 0-1: OMP_NUM_THREADS is 9999')" 1

launch rankfit run -- ./app
expect_in "$(<"$work/errors")" "gets 1 of 4 GPUs, and the rest are hidden"
expect_in "$(<"$work/errors")" "give --gpus-per-rank all"
launch rankfit run --gpus-per-rank all -- ./app
expect_equal "$(each '.gpus, .env.CUDA_VISIBLE_DEVICES')" "$STAND_IN_GPUS null"
expect_equal "$(rankfit run --gpus-per-rank 1 -- true 2>&1)" ""

# A dry run on another machine gives what plan gives.
summary() { jq -c '.ranks | map([.cpus, .gpus[].id, .nics[].name])'; }
expect_equal "$(ranks 8 --dry-run --topology preset:frontier --format json | summary)" \
  "$(rankfit plan --topology preset:frontier -np 8 --format json | summary)"
expect_in "$(rankfit run --dry-run --format yaml)" "schema: 1"
expect_exit 125 "--topology needs --dry-run" rankfit run --topology preset:frontier -- true
expect_exit 125 "--format needs" rankfit run --format json -- true
