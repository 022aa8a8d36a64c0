#!/bin/bash
# live.sh NVML_FOLDER CUDA_FOLDER: hint files over this machine, and when the stand-in NVML starts.
# shellcheck source=tests/support/lib.sh
source "$RANKFIT_SOURCE/tests/support/lib.sh"
unset RANKFIT_TOPOLOGY NCCL_TOPO_FILE CUDA_VISIBLE_DEVICES
cd "$work"

query() { "$RANKFIT" topo --format json "${@:2}" | jq -c "$1"; }
[[ $(query '.gpus | length') == 0 ]] || skip "this machine has GPUs of its own"
cores=$(query .cores)

export STAND_IN_GPUS=00f0:01:00.0,00f0:02:00.0,00f0:03:00.0,00f0:04:00.0 STAND_IN_NVLINKS=0-2x4,1-3x4
{
  echo '<system version="1"><cpu numaid="0" host_hash="0x5ec2e7">'
  for gpu in ${STAND_IN_GPUS//,/ }; do echo "<pci busid=\"$gpu\" class=\"0x030200\"/>"; done
  echo '</cpu></system>'
} >hints.xml

expect_in "$(NCCL_TOPO_FILE=hints.xml query .notes)" "The hint file hints.xml places 0 devices"
expect_in "$(NCCL_TOPO_FILE=gone.xml query .notes)" "gone.xml is not used: cannot open"
expect_equal "$(query .cores --topology hints.xml)" 0
echo '<system><cpu/></system>' >bad.xml
RANKFIT_TOPOLOGY=bad.xml expect_exit 2 "RANKFIT_TOPOLOGY: bad.xml: a <cpu> has no numaid" "$RANKFIT" topo

export RANKFIT_TOPOLOGY=$work/hints.xml LD_LIBRARY_PATH=$1${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
machine='[.cores, (.gpus | length), (.links[] | "\(.from[5:7])-\(.to[5:7]) \(.mbps)")]'
wanted="[$cores,4,\"01-03 100000\",\"02-04 100000\"]"
expect_equal "$(query "$machine" --capture saved 2>/dev/null)" "$wanted"
expect_equal "$(STAND_IN_FAILURE=9 query "$machine" --topology saved)" "$wanted"
expect_equal "$(grep -rl 5ec2e7 saved || true)" ""
expect_in "$(STAND_IN_FAILURE=9 query .notes)" "NVLinks are unknown"

domain=abababab-abab-abab-abab-abababababab.7
STAND_IN_FABRIC=3:0:171:7 "$RANKFIT" topo --format json --capture rack >rack.json 2>/dev/null
for source in rack rack.json; do
  expect_in "$("$RANKFIT" topo --topology $source)" "NVLink domain: $domain"
done
expect_equal "$(query .nvlink_domain)" null

# Both stand-ins write to the log, so one start of CUDA is all that a plain run may add to it.
export LD_LIBRARY_PATH=$2:$LD_LIBRARY_PATH
starts() {
  : >starts.log
  STAND_IN_LOG=starts.log "$RANKFIT" run --local-rank 0 --local-size 1 --job-id "links$$" "$@" -- true
  wc -l <starts.log
}
expect_equal "$(starts --gpus-per-rank 1)" 1
expect_equal "$(starts --gpus-per-rank 2)" 2
