#!/bin/bash
# Real machines' files give the bindings that their sites publish.
# shellcheck source=tests/support/lib.sh
source "$RANKFIT_SOURCE/tests/support/lib.sh"
need_corpus

# bindings FILE OPTIONS...: each rank's first core, last core and GPU bus.
bindings() {
  "$RANKFIT" plan --topology "$RANKFIT_CORPUS/machines/$1" "${@:2}" --no-smt --format json |
    jq -r '[.ranks[] | "\(.cpus[0])-\(.cpus[-1]):\(.gpus[0].id[5:7])"] | join(" ")'
}
expect_equal "$(bindings hwloc/eas-tioga.xml -n 8 --reserve 0,8,16,24,32,40,48,56)" \
  "49-55:c1 57-63:c6 17-23:c9 25-31:ce 1-7:d1 9-15:d6 33-39:d9 41-47:de"
expect_equal "$(bindings hwloc/juwels-booster-4xa100.xml -n 4)" "18-23:03 6-11:44 42-47:84 30-35:c4"

for file in odd/aws-p4d-trimmed.xml nccl/dgx-a100.xml; do
  expect_exit 2 "lists no cores" "$RANKFIT" plan --topology "$RANKFIT_CORPUS/machines/$file"
done
