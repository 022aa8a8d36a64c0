#!/bin/bash
# program.sh PROBE: what one rank's program gets from rankfit run, and the exit statuses.
# shellcheck source=tests/cli/run/launchers/lib.sh
source "$RANKFIT_SOURCE/tests/cli/run/launchers/lib.sh"

launch "$RANKFIT" run --report -- "$probe"
expect_placed 1

# shellcheck disable=SC2016
awkward=('' 'two words' '$HOME' '*' -- --help $'new\nline' $'\xff' '"; exit 3')
expect_equal "$("$RANKFIT" run -- printf '[%s]' "${awkward[@]}")" "$(printf '[%s]' "${awkward[@]}")"
expect_equal "$(echo input | "$RANKFIT" run -- cat)" input

# It is the same process, with the same descriptors and signals as without rankfit.
"$RANKFIT" run -- sh -c 'echo $$' >"$work/pid" &
wait $!
expect_equal "$(<"$work/pid")" "$!"
inherited=(sh -c 'ls /proc/self/fd; grep -E "Sig(Blk|Ign)" /proc/self/status')
expect_equal "$("$RANKFIT" run --report -- "${inherited[@]}" 7</dev/null 2>/dev/null)" \
  "$("${inherited[@]}" 7</dev/null)"

touch "$work/data"
expect_exit 42 "" "$RANKFIT" run -- sh -c 'exit 42'
expect_exit 127 "cannot run 'no-such-program': No such file" "$RANKFIT" run -- no-such-program
expect_exit 126 "Permission denied" "$RANKFIT" run -- "$work/data"
expect_exit 125 "name the program after --" "$RANKFIT" run
expect_exit 125 "put -- before the program" "$RANKFIT" run true
expect_exit 125 "did you mean 'first'" "$RANKFIT" run --expose frist -- true
expect_exit 125 "did you mean 'ucx'" "$RANKFIT" run --set omp,ucz -- true
expect_exit 125 "contradict" "$RANKFIT" run --keep-cpus --cpus all -- true
expect_exit 125 "no local rank 2 among 2" "$RANKFIT" run --local-rank 2 --local-size 2 -- true
expect_exit 125 "RANKFIT_TOPOLOGY" env RANKFIT_TOPOLOGY="$work/none" "$RANKFIT" run -- true
expect_exit 125 "999" env STAND_IN_FAILURE=999 "$RANKFIT" run -- true

expect_in "$("$RANKFIT" run --dry-run -- touch "$work/started")" 0000:43:00.0
[[ ! -e $work/started ]] || fail "a dry run started the program"

expect_equal "$("$RANKFIT" run --set ' OMP, ' -- printenv OMP_PLACES)" cores
expect_equal "$(OMP_NUM_THREADS=9 "$RANKFIT" run -- printenv OMP_NUM_THREADS)" 9
expect_equal "$(OMP_NUM_THREADS=9 "$RANKFIT" run --omp-threads 3 -- printenv OMP_NUM_THREADS)" 3
expect_exit 1 "" "$RANKFIT" run --omp-threads keep -- printenv OMP_NUM_THREADS
expect_equal "$("$RANKFIT" run --omp-threads 8 -- "$RANKFIT" run --cores-per-rank 1 -- printenv OMP_NUM_THREADS)" 1
expect_equal "$("$RANKFIT" run --no-smt --gpus-per-rank 2 --set omp --omp-threads cpus --expose first \
  -- printenv RANKFIT_PLACEMENT)" "gpus-per-rank=2;no-smt=true;expose=first;omp-threads=cpus;set=omp"
expect_in "$("$RANKFIT" run --gpu-names uuid -- printenv CUDA_VISIBLE_DEVICES)" GPU-
expect_exit 0 "no high-bandwidth memory" env RANKFIT_TOPOLOGY=preset:two-socket "$RANKFIT" run --gpus-per-rank 0 --mem hbm -- true
launch env CUDA_VISIBLE_DEVICES=3,1 "$RANKFIT" run --expose first --gpus 0000:44:00.0 -- "$probe"
expect_equal "$(each .gpus)" 0000:44:00.0,0000:84:00.0
launch env STAND_IN_GPUS= "$RANKFIT" run -- "$probe"
holds '.[0].env | .RANKFIT_GPUS == "" and .CUDA_VISIBLE_DEVICES == null'

# Two stacked filters leave one AMD GPU, and the program still sees that one.
launch env LD_LIBRARY_PATH="$stand_ins/hip" ROCR_VISIBLE_DEVICES=1,2,3 HIP_VISIBLE_DEVICES=1 \
  "$RANKFIT" run -- "$probe"
expect_equal "$(each .gpus)" 0000:83:00.0

# The CPUs that the process holds are the limit.
launch "$probe"
all=$(each .mask)
last=$(each '.cpus[-1]')
launch taskset -c "$last" "$RANKFIT" run -- "$probe"
expect_equal "$(each .mask)" "$last"
launch "$RANKFIT" run --keep-cpus -- "$probe"
expect_equal "$(each '.mask, .gpus')" "$all 0000:43:00.0"

# The command would be slower to start with either, and OpenMP would narrow the mask.
! ldd "$RANKFIT" | grep -E 'lib(mpi|gomp|omp)' || fail "rankfit links MPI or OpenMP"
