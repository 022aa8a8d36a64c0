# shellcheck shell=bash
# Sourced by the tests of rankfit run, whose first argument is the probe. Gives them $probe, a
# stand-in CUDA driver with four GPUs, and checks on what the probes of a job print.
# shellcheck source=tests/support/lib.sh
source "$RANKFIT_SOURCE/tests/support/lib.sh"
probe=$1
stand_ins=$(realpath "$(dirname "$probe")/../../../stand_ins")

export LD_LIBRARY_PATH=$stand_ins/cuda${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
export STAND_IN_GPUS=0000:43:00.0,0000:44:00.0,0000:83:00.0,0000:84:00.0
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_orte_tmpdir_base=$work UCX_TLS=self,sm
export OMPI_MCA_oob_tcp_if_include=lo
# Both MPIs leak at exit.
export ASAN_OPTIONS="detect_leaks=0:suppressions='$RANKFIT_SOURCE/tests/cli/run/launchers/asan.supp'"
export RANKFIT_FARM_DIR=$work
unset RANKFIT_TOPOLOGY OMP_NUM_THREADS CUDA_VISIBLE_DEVICES

need_two_cores() {
  local threads
  threads=$(LC_ALL=C lscpu | sed -n 's/^ *Thread(s) per core: *//p')
  (($(nproc) > ${threads:-1})) || skip "needs two cores"
}

# launch COMMAND...: keeps what the probes print, and the errors.
launch() {
  "$@" >"$work/lines" 2>"$work/errors" </dev/null ||
    fail "$* exited with $?:"$'\n'"$(cat "$work/lines" "$work/errors")"
}

of_ranks() { jq --slurp --raw-output "${@:2}" "sort_by(.rank) | $1" "$work/lines"; }

# each FILTERS: on one line, the first filter's value for each rank of the last launch, then the
# next filter's.
each() { of_ranks "map([$1] | map(tostring)) | transpose | add | join(\" \")"; }

# holds FILTER [JQ-OPTIONS]: the filter is true of the list of ranks.
holds() {
  of_ranks "$@" --exit-status >/dev/null ||
    fail "lines ${BASH_LINENO[*]}: not true: $*"$'\n'"$(cat "$work/lines" "$work/errors")"
}

# reported COLUMN: a column of the table that --report printed in the last launch.
reported() {
  awk -v name="$1" '
    $1 == "RANK" { for (i = 1; i <= NF; i++) if ($i == name) column = i; next }
    column && $1 ~ /^[0-9]+$/ { printf "%s%s", rows++ ? " " : "", $column }' "$work/errors"
}

# expect_placed RANKS: each rank has CPUs and a GPU to itself, and they are those of the report.
expect_placed() {
  # shellcheck disable=SC2016
  holds 'def distinct: length == (unique | length);
    map(.rank) == [range($size)] and all(.size == $size)
    and all(.mask == .env.RANKFIT_CPUS and .mask == .mask_at_start and .gpus == .env.RANKFIT_GPUS)
    and (map(.cpus[]) | distinct) and (map(.gpus) | distinct)
    and all(.env | (.CUDA_VISIBLE_DEVICES | test("^[0-9]+$")) and .MV2_ENABLE_AFFINITY == "0")
    and all(.env.OMP_NUM_THREADS | tonumber >= 1)
    and (map(.mask) + map(.gpus) | join(" ")) == $report' \
    --argjson size "$1" --arg report "$(reported CPUS) $(reported GPU)"
}

# expect_export_lands FORMAT PLAN-OPTIONS...: the launcher takes what rankfit plan prints, and each
# rank gets the CPUs of the plan's JSON.
expect_export_lands() {
  local format=$1 options
  shift
  "$RANKFIT" plan "$@" --format json >"$work/plan"
  "$RANKFIT" plan "$@" --format "$format" >"$work/export"
  read -ra options <"$work/export"
  case $format in
    rankfile) launch mpiexec.openmpi --rankfile "$work/export" "$probe" ;;
    hydra) launch mpiexec.mpich "${options[@]}" "$probe" ;;
    slurm) launch salloc --exclusive srun "${options[@]}" "$probe" ;;
  esac
  # shellcheck disable=SC2016
  holds 'map(.cpus) == ($plan[0].ranks | map(.cpus))' --slurpfile plan "$work/plan"
}

# as_a_user: enters a folder where ./app, ./model, ./io and ./task are $app (by default the probe),
# with rankfit on the PATH.
as_a_user() {
  local name
  mkdir -p "$work/user/bin"
  cd "$work/user" || exit
  for name in app model io task; do ln -sf "${app:-$probe}" "$name"; done
  ln -sf "$RANKFIT" bin/rankfit
  PATH=$work/user/bin:$PATH
}

# documented PAGE WORDS: the first command of docs/PAGE, indented or in backquotes, on a line that
# has WORDS.
documented() {
  # shellcheck disable=SC2016
  grep -F -m 1 -- "$2" "$RANKFIT_SOURCE/docs/$1" | sed -E 's/^    //; t; s/^[^`]*`([^`]*)`.*/\1/' ||
    fail "docs/$1 has no line with '$2'"
}

# launch_documented PAGE WORDS: launches that command exactly as it is printed.
launch_documented() {
  local line
  line=$(documented "$@") || exit
  launch bash -c "$line"
}

# expect_apart RANKS: by their own report, the ranks have the CPUs and the GPU that rankfit named,
# and share none.
expect_apart() {
  # shellcheck disable=SC2016
  holds 'def distinct: length == (unique | length);
    length == $size and all(.mask == .env.RANKFIT_CPUS and .gpus == .env.RANKFIT_GPUS)
    and (map(.cpus[]) | distinct) and (map(.gpus) | distinct)' --argjson size "$1"
}
