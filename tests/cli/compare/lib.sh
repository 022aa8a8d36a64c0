# shellcheck shell=bash
# What the tests of `rankfit compare` share. They run in $work, with rankfit on the PATH.
# shellcheck source=tests/cli/show/lib.sh
source "$RANKFIT_SOURCE/tests/cli/show/lib.sh"
PATH=$(dirname "$RANKFIT"):$PATH
cd "$work" || exit

# describe HOST SOURCE [FILTER]: writes HOST.json, which is SOURCE as jq's FILTER changes it.
describe() {
  rankfit topo --topology "$2" --format json | jq ".name = \"$1\" | ${3:-.}" >"$1.json"
}

# documented WORDS: the first indented line of the manual's page that has WORDS.
documented() {
  sed -n 's/^    //p' "$RANKFIT_SOURCE/docs/slow-jobs.md" | grep -F -m 1 -- "$1" ||
    fail "docs/slow-jobs.md has no line with '$1'"
}

# Writes hints.xml, which adds two GPUs to this machine, and tells the stand-in NVML of them.
add_two_gpus() {
  export STAND_IN_GPUS=00f0:01:00.0,00f0:02:00.0 STAND_IN_NVLINKS=0-1x4
  echo '<system><cpu numaid="0"><pci busid="00f0:01:00.0" class="0x030200"/>
    <pci busid="00f0:02:00.0" class="0x030200"/></cpu></system>' >hints.xml
}
