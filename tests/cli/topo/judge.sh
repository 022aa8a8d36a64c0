#!/bin/bash
# The corpus's independent judge of GPUs and path types, and of pasted tables.
# shellcheck source=tests/support/lib.sh
source "$RANKFIT_SOURCE/tests/support/lib.sh"
need_corpus
machines=$RANKFIT_CORPUS/machines
"$RANKFIT_CORPUS/check/check" paths "$RANKFIT" "$machines"/hwloc/*.xml "$machines"/odd/aws-*.xml
"$RANKFIT_CORPUS/check/pasted" "$RANKFIT" "$machines"/pasted/*
