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

links='[.links[] | "\(.kind) \(.mbps)"] | group_by(.) | map("\(length) \(.[0])")'
expect_equal "$(query hwloc/dgx2h-16xv100.xml "$links")" '["120 NVSwitch 150000"]'
expect_equal "$(query nccl/dgx-a100.xml "$links")" "$(query preset:dgx-a100 "$links")"
expect_equal "$(query nccl/rccl-mi300x-8p.xml "$links")" '["28 xGMI 64000"]'
expect_equal "$(query nccl/rccl-mi300x-8p.xml "$near, $links")" "$(query preset:mi300x "$near, $links")"
expect_equal "$(query hwloc/eas-tioga.xml .links)" "$(query preset:frontier .links)"
expect_equal "$(query hwloc/tuolumne-mi300a-cpx.xml "$links")" '["60 on-device 200000","216 xGMI 100000"]'
expect_equal "$(query hwloc/knl-snc4-flat-hwloc1.xml '[.numa[] | select(.kind == "hbm").id]')" "[4,5,6,7]"
expect_in "$(query hwloc/deep-dam-v100-fpga.xml .notes)" "does not place the Intel accelerator"

# The archive has only KFD's files, which go into a capture of this machine.
"$RANKFIT" topo --capture "$work/kfd" >/dev/null 2>&1
rm -rf "$work/kfd/proc/driver" "$work/kfd/sys/bus" "$work/kfd/sys/class/kfd"
mkdir -p "$work/kfd/sys/class/kfd/kfd"
tar -xzf sysfs/amd-kfd-mi300-cpx.tar.gz -C "$work/kfd/sys/class/kfd/kfd"
expect_equal "$(query "$work/kfd" "$links")" '["217 on-device 819200","1736 xGMI 64000"]'

# A command that was copied away from its helper still reads hwloc's files.
cp "$RANKFIT" "$work/rankfit"
expect_equal "$(RANKFIT=$work/rankfit query hwloc/dgx2h-16xv100.xml "$links")" '["120 NVSwitch 150000"]'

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
