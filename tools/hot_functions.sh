#!/bin/bash
# hot_functions.sh BUILD_DIR: lists the functions that `rankfit run` calls, for the linker to keep
# together. Each line is the start of a mangled name. Needs valgrind and Open MPI.
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")
rankfit=$(realpath "${1:?usage: hot_functions.sh BUILD_DIR}/rankfit")
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
export LC_ALL=C RANKFIT_CONFIG=$root/benchmarks/run/site.yaml
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
traced_run=(valgrind --quiet --tool=callgrind --demangle=no --compress-strings=no
  --dump-before=execvp "--callgrind-out-file=$work/trace.%p" "$rankfit" run)

# The functions of the traces since the last call. A function may have several names, and its
# section may be called after any of them. The compiler's copies of it have a suffix after a dot.
# The linker groups the initialisers of globals without this list.
called() {
  sed -n "s/^fn=\([^']*\).*/\1/p" "$work"/trace.* |
    awk 'NR == FNR { if ($2 ~ /[tTW]/) { address[$3] = $1; names[$1] = names[$1] $3 "\n" }; next }
         $1 in address { printf "%s", names[address[$1]] }' <(nm --defined-only "$rankfit") - |
    sed -E 's/\..*//; s/([CD])[12]([EI])/\1?\2/g' | grep -v ^_GLOBAL__sub_I |
    cut -c 1-160 | sort -u
  rm "$work"/trace.*
}

# What every run calls comes first, and then what only some runs add to that.
{
  "${traced_run[@]}" -- true
  called
  mpirun -n 2 --oversubscribe --bind-to none "${traced_run[@]}" --oversubscribe -- true
  called
} | awk '!seen[$0]++'
