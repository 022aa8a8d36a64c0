#!/bin/bash
# rendezvous.sh PROBE: how the ranks of rankfit run end when their rendezvous is crowded or goes wrong.
# shellcheck source=tests/cli/run/launchers/lib.sh
source "$RANKFIT_SOURCE/tests/cli/run/launchers/lib.sh"
declare -A pids

# start JOB RANK SIZE OPTIONS...: a rank in the background. Its name is JOB.RANK, and
# $job may replace the job.
start() {
  "$RANKFIT" run --job-id "$work ${job:-$1}" --local-rank "$2" --local-size "$3" --oversubscribe --quiet \
    "${@:4}" &>"$work/$1.$2" &
  pids[$1.$2]=$!
}

# expect_end NAME STATUS WORDS
expect_end() {
  local status=0
  wait "${pids[$1]}" || status=$?
  expect_equal "$1: $status $(<"$work/$1")" "$1: $2 $(<"$work/$1")"
  expect_in "$(<"$work/$1")" "$3"
}

# expect_one_failure WORDS NAME...: all these ranks exit with 125, and just one of them says why.
expect_one_failure() {
  local name
  for name in "${@:2}"; do expect_end "$name" 125 ""; done
  expect_equal "$(cd "$work" && cat "${@:2}" | wc -l)" 1
  expect_in "$(cd "$work" && cat "${@:2}")" "$1"
}

# await_sockets NAME COUNT: the hub has a listener, and one more for each rank that it has let in.
await_sockets() {
  until (($(find "/proc/${pids[$1]}/fd/" -lname 'socket:*' 2>/dev/null | wc -l) >= $2)); do
    kill -0 "${pids[$1]}" || fail "$1 ended early: $(<"$work/$1")"
    sleep 0.02
  done
}
exec </dev/null

# Two jobs with the same ranks wait side by side, and each gets the GPUs that it asked for.
start a 0 2 --gpus 43:00.0,44:00.0 -- printenv RANKFIT_GPUS
start b 1 2 --gpus 83:00.0,84:00.0 -- printenv RANKFIT_GPUS
await_sockets a.0 1
await_sockets b.1 1
start a 1 2 --gpus 43:00.0,44:00.0 -- printenv RANKFIT_GPUS
start b 0 2 --gpus 83:00.0,84:00.0 -- printenv RANKFIT_GPUS
expect_end a.0 0 0000:43:00.0
expect_end a.1 0 0000:44:00.0
expect_end b.0 0 0000:83:00.0
expect_end b.1 0 0000:84:00.0

# 128 ranks share the four GPUs evenly.
for rank in {0..127}; do start crowd "$rank" 128 -- printenv RANKFIT_GPUS; done
for rank in {0..127}; do expect_end "crowd.$rank" 0 0000:; done
expect_equal "$(sort "$work"/crowd.* | uniq -c | awk '{ print $1 }' | xargs)" "32 32 32 32"

# The program inherits the launcher's descriptor 7 and none of the rendezvous's.
for rank in 0 1; do start clean "$rank" 2 -- ls /proc/self/fd 7</dev/null; done
for rank in 0 1; do
  expect_end "clean.$rank" 0 7
  expect_equal "$(<"$work/clean.$rank")" "$(ls /proc/self/fd 7</dev/null)"
done

# A rank is killed while it waits: first another, then the hub. Neither takes the timeout.
for victim in 1 2; do
  start "kill$victim" 2 4 --timeout 3600 -- true
  await_sockets "kill$victim.2" 1
  for rank in 0 1; do start "kill$victim" "$rank" 4 --timeout 3600 -- true; done
  await_sockets "kill$victim.2" 3
  sleep 0.5 # a rank that dies before it has given its number is only missed at the timeout
  kill -KILL "${pids[kill$victim.$victim]}"
  expect_one_failure "local rank $victim left" "kill$victim.0" "kill$victim.$((3 - victim))"
done

for rank in 1 2; do start absent "$rank" 3 --timeout 2 -- touch "$work/started"; done
start lenient 0 2 --timeout 1 --best-effort -- sh -c 'printenv RANKFIT_CPUS || echo unplaced, too'
expect_one_failure "local rank 0 of 3 did not arrive within 2 s" absent.{1,2}
[[ ! -e $work/started ]] || fail "the program started"
expect_end lenient.0 0 "warning: starting 'sh' unplaced"
expect_in "$(<"$work/lenient.0")" "unplaced, too"

start twice 0 2 --timeout 3600 -- true
job=twice start again 0 2 --timeout 3600 -- true
expect_one_failure "both say that they are local rank 0" twice.0 again.0

# One rank's failing driver stops the other too.
start broken 0 2 -- true
STAND_IN_FAILURE=803 start broken 1 2 -- true
expect_one_failure 803 broken.{0,1}
