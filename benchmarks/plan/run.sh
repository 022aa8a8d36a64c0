#!/bin/bash
# run.sh BUILD_DIR: prints the simulator's row, and with RANKFIT_CORPUS the planner's.
files=()
for name in eas-tioga turin-4gpu dgx2h-16xv100 tuolumne-mi300a-cpx; do
  [[ -z ${RANKFIT_CORPUS:-} ]] || files+=("$RANKFIT_CORPUS/machines/hwloc/$name.xml")
done
exec "$1/benchmarks/plan/bench_plan" "$(dirname "$0")/../../docs/scenarios/frontier.json" "${files[@]}"
