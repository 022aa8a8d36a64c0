#!/bin/bash
# round_trip.sh presets|corpus: the JSON of rankfit topo describes and plans as its machine does.
# shellcheck source=tests/support/lib.sh
source "$RANKFIT_SOURCE/tests/support/lib.sh"
cd "$work"

if [[ $1 == presets ]]; then
  names=$("$RANKFIT" topo --topology preset:none 2>&1 | tr -s ' \n' ' ' | sed 's/.* among //; s/,//g') || true
  read -ra sources <<<"$names"
  sources=("${sources[@]/#/preset:}")
else
  need_corpus
  sources=("$RANKFIT_CORPUS"/machines/{hwloc/*.xml,odd/{aws,chimera}*.xml,nccl/*.xml,pasted/*.{txt,md}})
  for archive in "$RANKFIT_CORPUS"/machines/sysfs/*.tar.*; do
    folder=$(mktemp -d -p .)
    tar -xf "$archive" -C "$folder"
    tree=$(find "$folder" -path '*/sys/devices/system/cpu' -print -quit)
    [[ -z $tree ]] || sources+=("${tree%/sys/devices/system/cpu}")
  done
fi
((${#sources[@]} >= 12)) || fail "too few machines: ${sources[*]}"

# A machine that cannot be planned must be refused in the same words.
answers() {
  local options
  "$RANKFIT" topo --topology "$1" --format json
  for options in "" "-n 3 --nics-per-rank all" "--gpus-per-rank 2" "--map-by ppr:1:l3cache"; do
    # shellcheck disable=SC2086 # the options are words
    "$RANKFIT" plan --topology "$1" $options --format json 2>&1 || echo "refused"
  done
}
for source in "${sources[@]}"; do
  "$RANKFIT" topo --topology "$source" --format json >machine.json
  answers "$source" >original
  answers machine.json | cmp - original || fail "$source differs from its JSON"
done
