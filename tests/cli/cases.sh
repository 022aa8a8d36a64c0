#!/bin/bash
# cases.sh [KIND]: the corpus's small machines that were rebuilt from public reports, or its faults
# of one kind.
# shellcheck source=tests/support/lib.sh
source "$RANKFIT_SOURCE/tests/support/lib.sh"
need_corpus

folders=()
(($# == 0)) || folders=("$RANKFIT_CORPUS/faults/$1"/*/)
bash "$RANKFIT_CORPUS/cases/run" "$RANKFIT" "${folders[@]}"
