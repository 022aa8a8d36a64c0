#!/bin/bash
# The corpus's small machines that were rebuilt from public reports.
# shellcheck source=tests/support/lib.sh
source "$RANKFIT_SOURCE/tests/support/lib.sh"
need_corpus

bash "$RANKFIT_CORPUS/cases/run" "$RANKFIT"
