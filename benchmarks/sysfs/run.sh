#!/bin/bash
# run.sh BUILD_DIR: prints the sysfs rows of the table of ratios. Needs RANKFIT_CORPUS and strace.
set -euo pipefail
bench=$1/benchmarks/sysfs/bench_sysfs
if [[ -z ${RANKFIT_CORPUS:-} ]]; then
  echo "| reading a sysfs snapshot | hwloc | 5x faster | not measured: RANKFIT_CORPUS is not set |"
  exit
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/root"
tar -xf "$RANKFIT_CORPUS"/machines/sysfs/128arm-*.tar.bz2 -C "$work/root" --strip-components=1
"$bench" "$work/root" time

# opens TASK: how often the whole program opens something, failed attempts included.
opens() {
  strace -e trace=open,openat -o "$work/calls" "$bench" "$work/root" "$1"
  grep -c '^open' "$work/calls"
}
common=$(opens check)
ours=$(($(opens rankfit) - common))
theirs=$(($(opens hwloc) - common))
echo "| files opened for it | the same | at most 1/5 | 1/$((theirs / ours)) ($ours against $theirs) |"
