#!/bin/bash
# run.sh BUILD_DIR: prints the sysfs rows of the table of ratios. Needs RANKFIT_CORPUS, jq, strace.
set -euo pipefail
bench=$1/benchmarks/sysfs/bench_sysfs
what="reading the 128-core Arm sysfs snapshot"
beside="\`hwloc_topology_load\` on the same tree"
if [[ -z ${RANKFIT_CORPUS:-} ]]; then
  echo "| $what | $beside | 5 times faster | not measured: RANKFIT_CORPUS is not set |"
  exit
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/root"
tar -xf "$RANKFIT_CORPUS"/machines/sysfs/128arm-*.tar.bz2 -C "$work/root" --strip-components=1

faster=$("$bench" "$work/root" --benchmark_repetitions=5 --benchmark_format=json \
  --benchmark_enable_random_interleaving=true |
  jq '.benchmarks | map({(.name): .real_time}) | add | .hwloc_median / .rankfit_median')
LC_ALL=C printf '| %s | %s | 5 times faster | %.1f times faster |\n' "$what" "$beside" "$faster"

# opens FILTER: the opens of one round of the contenders that match, failed ones included, and of
# the start-up that every run has.
opens() {
  strace -e trace=open,openat -o "$work/calls" "$bench" "$work/root" --benchmark_filter="$1" \
    --benchmark_min_time=0.000001 >/dev/null 2>&1
  grep -c '^open' "$work/calls"
}
start=$(opens nothing)
ours=$(($(opens rankfit) - start))
theirs=$(($(opens hwloc) - start))
echo "| files opened for it | the same | a fifth | 1/$((theirs / ours)) ($ours beside $theirs) |"
