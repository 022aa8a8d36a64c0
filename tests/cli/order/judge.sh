#!/bin/bash
# judge.sh EFFORT: the corpus's independent judge, on all its traffic.
# shellcheck source=tests/support/lib.sh
source "$RANKFIT_SOURCE/tests/support/lib.sh"
need_corpus

python3 "$RANKFIT_CORPUS/check/order" "$RANKFIT" "$RANKFIT_CORPUS"/traffic/*.mtx.gz --effort "$1"
