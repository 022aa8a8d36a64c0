#!/bin/bash
# corpus.sh [all]: the corpus's judge of fleets, and each machine is like itself. With "all" there are
# more seeds and the sysfs trees, and each machine is also like its own JSON.
# shellcheck source=tests/cli/compare/lib.sh
source "$RANKFIT_SOURCE/tests/cli/compare/lib.sh"
need_corpus

seeds=(1)
machines=("$RANKFIT_CORPUS"/machines/{hwloc,nccl,pasted}/*)
if (($# > 0)); then
  seeds=({2..9})
  machines+=("$RANKFIT_CORPUS"/machines/odd/*)
  for archive in "$RANKFIT_CORPUS"/machines/sysfs/*.tar.*; do
    machines+=("$(mktemp -d -p "$work")")
    tar -xf "$archive" -C "${machines[-1]}" --strip-components=1
  done
fi
for seed in "${seeds[@]}"; do python3 "$RANKFIT_CORPUS/check/fleet" "$RANKFIT" --seed "$seed"; done

compared=0
for machine in "${machines[@]}"; do
  # Some files are there to be refused.
  rankfit topo --topology "$machine" --format json >saved.json 2>/dev/null || continue
  expect_equal "$machine $(rankfit compare "$machine" "$machine" ${1:+saved.json} --format json | jq -c .findings)" "$machine []"
  compared=$((compared + 1))
done
echo "$compared of ${#machines[@]} are machines"
((2 * compared > ${#machines[@]}))
