#!/bin/bash
# farm.sh PROBE: the slots of rankfit run --farm.
# shellcheck source=tests/cli/run/launchers/lib.sh
source "$RANKFIT_SOURCE/tests/cli/run/launchers/lib.sh"
need_two_cores
as_a_user
farm=(rankfit run --farm 2)
exec </dev/null

# hold NAME OPTIONS...: a task that closes all its descriptors and keeps its slot until it is killed.
declare -A holders
trap 'kill -KILL "${holders[@]}" 2>/dev/null || true; rm -rf "$work"' EXIT
hold() {
  rm -f "$1" # an earlier task of this name has written it
  # shellcheck disable=SC2016
  rankfit run "${@:2}" -- bash -c 'for fd in {0..99}; do exec {fd}>&-; done
    echo "$RANKFIT_SLOT" >"$0"; exec env -i sleep 300' "$1" &
  holders[$1]=$!
}
slot_of() {
  until [[ -s $1 ]]; do sleep 0.02; done
  cat "$1"
}

# Twelve tasks on two slots: no two hold one slot at a time, and each has its slot's CPUs and GPU.
# shellcheck disable=SC2016
launch xargs -P 6 -I{} --arg-file <(seq 12) "${farm[@]}" -- \
  sh -ec 'mkdir "in$RANKFIT_SLOT"; ./task; sleep 0.1; rmdir "in$RANKFIT_SLOT"'
# shellcheck disable=SC2016
holds 'length == 12 and (map([.cpus, .gpus]) | unique) == ($plan.ranks | map([.cpus, .gpus[0].id]) | sort)' \
  --argjson plan "$("${farm[@]}" --dry-run --format json)"

hold first --farm 2
expect_equal "$(slot_of first)" 0
hold second --farm 2
expect_equal "$(slot_of second)" 1
expect_exit 125 "none of the farm's 2 slots became free within 1 s" "${farm[@]}" --timeout 1 -- true

# The tasks keep their slots when the list is removed, as systemd does at logout.
rm "$RANKFIT_FARM_DIR"/rankfit-farms.*
expect_exit 125 "none of the farm's 2 slots became free" "${farm[@]}" --timeout 1 -- true
expect_exit 125 "locked for 1 s" flock "$RANKFIT_FARM_DIR"/rankfit-farms.* "${farm[@]}" --timeout 1 -- true

# Farms on other GPUs or CPUs do not wait for that one.
expect_equal "$(CUDA_VISIBLE_DEVICES=2,3 "${farm[@]}" --timeout 5 -- printenv RANKFIT_GPUS)" 0000:83:00.0
taskset -c "$(of_ranks '.[0].cpus[0]')" "${farm[@]}" --oversubscribe --quiet --timeout 5 -- true

hold third --farm 2
kill -KILL "${holders[second]}"
expect_equal "$(slot_of third)" 1
kill "${holders[first]}" "${holders[third]}"
wait "${holders[@]}" || true
holders=()

# Neither a child that lives on, nor a parent that never waits, keeps an ended task's slot.
one=(rankfit run --farm 1 --timeout 10)
holders[orphan]=$("${one[@]}" -- sh -c 'sleep 300 >/dev/null 2>&1 & echo $!')
sh -c '"$@" & exec sleep 300' - "${one[@]}" -- sh -c 'echo 0 >zombie' &
holders[parent]=$!
slot_of zombie >/dev/null
"${one[@]}" -- true

# A farm inside a task is another farm, even with the same plan.
"${one[@]}" -- sh -c '"$@"; exit' - "${one[@]}" -- true

# A name that is not the user's own file is passed over, and a folder that takes none is named.
list=$(cd "$RANKFIT_FARM_DIR" && echo rankfit-farms.*)
mkdir other
ln -s "$PWD/untouched" "other/$list"
RANKFIT_FARM_DIR=other "${one[@]}" -- true
[[ ! -e untouched ]] || fail "the link was followed"
expect_exit 125 "slots in 'absent'" env RANKFIT_FARM_DIR=absent "${one[@]}" -- true

if unshare --mount true 2>/dev/null; then
  mkdir full
  expect_exit 125 "slots in 'full', for which RANKFIT_FARM_DIR names another folder: No space left" \
    unshare --mount sh -c 'mount -t tmpfs -o size=4k none full && ! cat /dev/zero >full/rest 2>/dev/null &&
      RANKFIT_FARM_DIR=full exec "$@"' - "${one[@]}" -- true
fi

# An inner run stays on its slot's GPU, although it sees the others too.
for exposure in first keep; do
  inner=("${farm[@]}" --expose "$exposure" --quiet -- rankfit run --quiet -- printenv RANKFIT_GPUS)
  hold "$exposure" --farm 2
  slot_of "$exposure" >/dev/null
  expect_equal "$("${inner[@]}")" "$("${farm[@]}" --dry-run --format json | jq -r '.ranks[1].gpus[0].id')"
  kill "${holders[$exposure]}"
  wait "${holders[$exposure]}" || true
done

slots() { rankfit run --farm auto --dry-run --format json "$@" | jq '.ranks | length'; }
expect_equal "$(slots --topology preset:frontier)" 8
expect_equal "$(slots --topology preset:frontier --gpus-per-rank 2)" 4
expect_equal "$(slots --topology preset:frontier --gpus-per-rank 0)" 4
expect_equal "$(slots --topology preset:frontier --gpus c1:00.0,d1:00.0)" 2
expect_equal "$(slots --topology preset:frontier --cores-per-rank 20)" 3
expect_equal "$(CUDA_VISIBLE_DEVICES=3 slots)" 1
expect_exit 125 "did you mean 'auto'" rankfit run --farm atuo -- true

launch_documented jobs.md "--farm auto -- ./task"
holds 'length == 100 and all(.mask == .env.RANKFIT_CPUS and .gpus == .env.RANKFIT_GPUS)'
