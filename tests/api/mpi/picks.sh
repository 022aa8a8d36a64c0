#!/bin/bash
# picks.sh MPI MACHINE DRIVER_FOLDER PROGRAM...: on three uneven nodes, each program's ranks print
# the GPUs that `rankfit simulate` gives. MACHINE is a preset, or a file of the corpus.
# shellcheck source=tests/api/mpi/lib.sh
source "$RANKFIT_SOURCE/tests/api/mpi/lib.sh"
[[ $2 == preset:* ]] || need_corpus
[[ $2 == preset:* ]] && machine=$2 || machine=$RANKFIT_CORPUS/machines/$2
pretend "$1" "$machine" "$3"

wanted=$(simulated 3,2,1 |
  jq -r '.ranks[] | "rank \(.rank): GPU \(.gpus[0] | "\(.id), ordinal \(.ordinal), \(.distance)")"')
expect_equal "$(wc -l <<<"$wanted")" 6
for program in "${@:4}"; do
  expect_equal "$(launch 3,2,1 "$program" | grep '^rank [0-9]: GPU' | sort)" "$wanted"
done
