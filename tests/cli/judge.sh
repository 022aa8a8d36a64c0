#!/bin/bash
# judge.sh KIND: the corpus's independent judge, on all its machines.
# shellcheck source=tests/support/lib.sh
source "$RANKFIT_SOURCE/tests/support/lib.sh"
need_corpus

files=("$RANKFIT_CORPUS"/machines/hwloc/*.xml)
[[ $1 != ppr ]] || files=("$RANKFIT_CORPUS/machines/openmpi-ppr.json")
[[ $1 != links ]] || files=()
python3 "$RANKFIT_CORPUS/check/check" "$1" "$RANKFIT" "${files[@]}"
