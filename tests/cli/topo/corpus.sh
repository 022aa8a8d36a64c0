#!/bin/bash
# rankfit topo on real machines' files, beside what their sites publish.
# shellcheck source=tests/support/lib.sh
source "$RANKFIT_SOURCE/tests/support/lib.sh"
need_corpus
cd "$RANKFIT_CORPUS/machines"

# query SOURCE FILTER
query() { "$RANKFIT" topo --topology "$1" --format json | jq -c "$2"; }

# Each GPU's NUMA node, and the NICs that it reaches without the CPU.
# shellcheck disable=SC2016
near='(.nics | map({(.pci): .name}) | add) as $name | .paths as $paths | .gpus
  | map(.id as $id | [.numa, ($paths[] | select(.from == $id and $name[.to] and (.type | test("PIX|PXB")))
  | "\($name[.to]) \(.type)")])'
expect_equal "$(query hwloc/juwels-booster-4xa100.xml "$near")" \
  '[[3,"mlx5_0 PIX"],[1,"mlx5_1 PIX"],[7,"mlx5_2 PIX"],[5,"mlx5_3 PIX"]]'
expect_equal "$(query nccl/dgx-a100.xml "$near | unique")" \
  '[[1,"mlx5_2 PXB","mlx5_3 PXB"],[3,"mlx5_0 PXB","mlx5_1 PXB"],[5,"mlx5_8 PXB","mlx5_9 PXB"],[7,"mlx5_6 PXB","mlx5_7 PXB"]]'
expect_equal "$(query nccl/dgx-a100.xml '[.gpus[].numa]')" "[3,3,1,1,7,7,5,5]"
expect_equal "$(query nccl/dgx-a100.xml "$near")" "$(query preset:dgx-a100 "$near")"
expect_equal "$(query hwloc/juwels-booster-4xa100.xml "$near")" "$(query preset:juwels-booster "$near")"
expect_equal "$(query hwloc/eas-tioga.xml '[.gpus[] | [.id, .numa]]')" \
  "$(query preset:frontier '[.gpus[] | [.id, .numa]]')"
expect_equal "$(query hwloc/dgx2h-16xv100.xml '.gpus | length')" 16

# On p4d a host bridge is a bus, and every path is through the CPU.
expect_equal "$(query odd/aws-p4d-trimmed.xml '[.gpus[] | [.id[5:7], .best_nic[5:7]]] | unique')" \
  '[["10","10"],["20","20"],["90","90"],["a0","a0"]]'
expect_equal "$(query odd/aws-p4d-trimmed.xml '[.nics[] | select(.default).fabric] | unique')" '["EFA"]'

# No file loses a device: the counts are those of its own text.
gpu_text='pci_type="(030[02] \[10de|(0300|0380|1200) \[1002)| class="0x(0302|1200)00"'
nic_text='pci_type="020[078] |class="0x020[07]00"'
for file in hwloc/*.xml odd/*.xml nccl/*.xml; do
  if ! "$RANKFIT" topo --topology "$file" --format json >"$work/json" 2>"$work/error"; then
    expect_in "$(<"$work/error")" "$file: it is hwloc XML version 3"
    continue
  fi
  expect_equal "$file $(jq -r '[(.gpus[].id), (.notes[] | select(test("also has")) | scan("[0-9a-f]{4}:[0-9a-f:.]{7}"))]
    | map(split("/")[0]) | unique | length' "$work/json") $(jq '.nics | length' "$work/json")" \
    "$file $(grep -cE "$gpu_text" "$file") $(grep -cE "$nic_text" "$file")"
  for format in table yaml svg; do "$RANKFIT" topo --topology "$file" --format $format >/dev/null; done
done
expect_in "$(query nccl/aws-p5.xml .notes)" "no class for 32 PCI devices"
expect_in "$(query odd/chimera-mixed-nvidia-amd.xml .notes)" "leaves out 2 NUMA nodes"
