#!/bin/bash
# rankfit topo, on presets and on this machine.
# shellcheck source=tests/support/lib.sh
source "$RANKFIT_SOURCE/tests/support/lib.sh"
unset RANKFIT_TOPOLOGY
cd "$work"

topo() { "$RANKFIT" topo "$@"; }

table=$(topo --topology preset:two-socket)
expect_in "$table" "two-socket: 2 packages, 2 NUMA nodes, 32 cores, 64 CPUs, 4 GPUs, 2 NICs"
expect_in "$table" "      GPU0  GPU1  GPU2  GPU3  mlx5_0  mlx5_1
GPU0  X     PIX   SYS   SYS   PIX     SYS"
expect_equal "$(topo --topology preset:aurora | awk 'length > 100')" ""

topo --topology preset:two-socket --format json -o machine.json
expect_equal "$(jq -c '[.schema, .packages, .cores, (.cpus | length), .numa[1].cpus[0]]' machine.json)" \
  "[1,2,32,64,16]"
expect_equal "$(jq -c '.nics[1] | [.name, .pci, .numa, .usable]' machine.json)" \
  '["mlx5_1","0000:95:00.0",1,true]'
expect_equal "$(jq -c '.paths[3] | [.from, .to, .type, .mbps]' machine.json)" \
  '["0000:13:00.0","0000:15:00.0","PIX",24000]'
# Six pairs of GPUs and eight of a GPU and a NIC, each once.
expect_equal "$(jq -c '.paths | map([.from, .to] | sort) | [length, (unique | length)]' machine.json)" \
  "[14,14]"
expect_in "$(topo --topology preset:gh200 --format yaml)" '{id: 4, cpus: [], memory: true, kind: "special", nearest: 0}'
expect_in "$(topo --topology preset:gh200 --format svg)" "</svg>"

table=$(topo --topology preset:dgx-1)
expect_in "$table" "GPU0  X     NV1   NV1   NV2   NV2   SYS   SYS   SYS   PIX"
expect_in "$table" "NV#: NVLink 50 GB/s one way between 0-3 0-4 1-2 1-5 2-3 4-7 5-6 6-7."
expect_in "$(topo --topology preset:aurora)" "GPU0   X     DEV   XE"
expect_equal "$(topo --topology preset:bridged-pairs --format json | jq -c '.links[1], (.links | length)')" \
  '{"from":"0000:81:00.0","to":"0000:c1:00.0","kind":"NVLink","mbps":300000,"count":12}
2'

expect_in "$(RANKFIT_TOPOLOGY=preset:aurora topo)" "aurora: "
expect_in "$(RANKFIT_TOPOLOGY=preset:aurora topo --topology preset:gh200)" "gh200: "
RANKFIT_TOPOLOGY=gone.xml expect_exit 2 "RANKFIT_TOPOLOGY: gone.xml: cannot open" topo
expect_exit 2 "two-socket" topo --topology preset:summit
echo "node0 slots=4" >hosts
expect_exit 2 "hosts: the file is not a machine" topo --topology hosts
expect_exit 1 "cannot write" topo -o /dev/full

topo --capture "my node/" --format json | jq 'del(.name)' >live.json
topo --topology "my node" --format json | jq 'del(.name)' >replay.json
expect_equal "$(jq 'del(.gpus[].uuid)' replay.json)" "$(jq 'del(.gpus[].uuid)' live.json)"
expect_exit 2 "new or empty folder" topo --capture "my node"
expect_exit 1 "cannot write no/such" topo --capture no/such
expect_exit 2 "not 'preset:gh200'" topo --topology preset:gh200 --capture other
expect_equal "$(find . -maxdepth 1 -name '*.part' -o -name other)" ""
