#!/bin/bash
# A project that fetches the checkout's last commit builds all of it, each source alone, and runs
# the examples.
# shellcheck source=tests/package/lib.sh
source "$RANKFIT_SOURCE/tests/package/lib.sh"
commit=$(git -C "$RANKFIT_SOURCE" rev-parse HEAD) || skip "the source is not a git checkout"
consume CXX -DREPOSITORY="file://$RANKFIT_SOURCE" -DCOMMIT="$commit" -DRANKFIT_WITH_MPI="${MPICC:+ON}"
"$CMAKE" --build "$work/CXX"
expect_examples_run
