#!/bin/bash
# The corpus's judge of fleets; and each of its machines is like itself, and like its own JSON.
# shellcheck source=tests/cli/compare/lib.sh
source "$RANKFIT_SOURCE/tests/cli/compare/lib.sh"
need_corpus

for seed in 1 2; do python3 "$RANKFIT_CORPUS/check/fleet" "$RANKFIT" --seed $seed; done

machines=("$RANKFIT_CORPUS"/machines/{hwloc,odd,nccl,pasted}/*)
for archive in "$RANKFIT_CORPUS"/machines/sysfs/*.tar.*; do
  machines+=("$(mktemp -d -p "$work")")
  tar -xf "$archive" -C "${machines[-1]}" --strip-components=1
done
compared=0
for machine in "${machines[@]}"; do
  rankfit topo --topology "$machine" --format json >saved.json 2>/dev/null || continue
  expect_equal "$machine $(rankfit compare "$machine" "$machine" saved.json --format json | jq -c .findings)" "$machine []"
  compared=$((compared + 1))
done
echo "$compared of ${#machines[@]} are machines"
((2 * compared > ${#machines[@]}))
