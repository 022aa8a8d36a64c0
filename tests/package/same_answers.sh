#!/bin/bash
# same_answers.sh ONE OTHER: two builds of the command print the same plans and orders, byte for byte.
# shellcheck source=tests/support/lib.sh
source "$RANKFIT_SOURCE/tests/support/lib.sh"
commands=("$1" "$2")
compared=0

# A refusal is an answer too.
expect_same() {
  local index
  for index in 0 1; do
    "${commands[index]}" "$@" --format json &>"$work/$index" || echo "status $?" >>"$work/$index"
  done
  cmp "$work/0" "$work/1" || fail "rankfit $*"
  grep -q '^status' "$work/0" || compared=$((compared + 1))
}

machines=(preset:{frontier,juwels-booster,dgx-a100})
[[ -z ${RANKFIT_CORPUS:-} ]] || machines+=("$RANKFIT_CORPUS"/machines/hwloc/*.xml)
for machine in "${machines[@]}"; do
  expect_same plan --topology "$machine"
  expect_same plan --topology "$machine" -n 7 --no-smt
  expect_same plan --topology "$machine" -n 2 --gpus-per-rank 2
  expect_same order --topology "$machine" --grid 4x4 --periodic --ranks-per-node 8
done
expect_same simulate "$RANKFIT_SOURCE/docs/scenarios/frontier.json"
expect_same order --grid 23x19x21 --face-bytes 7,300,41 --ranks-per-node 24
expect_same order --grid 7x5x3 --ranks-per-node 12 --effort high
for sizes in pp=4,ep=32 tp=2,cp=8,pp=2 pp=8; do
  expect_same order --megatron $sizes -n 256 --ranks-per-node 4 \
    --topology-conf "$RANKFIT_SOURCE/docs/examples/topology.yaml"
done
traffic_files=()
[[ -z ${RANKFIT_CORPUS:-} ]] || traffic_files=("$RANKFIT_CORPUS"/traffic/{real,mesh}-*.mtx.gz)
for traffic in "${traffic_files[@]}"; do
  gzip -cd "$traffic" >"$work/traffic.mtx"
  expect_same order --traffic "$work/traffic.mtx" --ranks-per-node 16
done
((compared > 0)) || fail "every line was refused"
echo "$compared plans and orders are the same"
