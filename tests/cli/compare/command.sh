#!/bin/bash
# command.sh NVML-STAND-IN-FOLDER: `rankfit compare` on files, as a health check, and without MPI.
# shellcheck source=tests/cli/compare/lib.sh
source "$RANKFIT_SOURCE/tests/cli/compare/lib.sh"

echo "Files"
for host in gpu039 gpu040 gpu042; do describe $host preset:dgx-a100; done
describe gpu041 preset:dgx-a100 '.nics[3] |= (.usable = false | .ports[0].up = false)'
describe gpu043 preset:dgx-a100 '.gpus |= .[1:]'
table=$(rankfit compare gpu0*.json) && fail "$table"
expect_in "$table" "gpu041: 11 of 12 InfiniBand ports are up (mlx5_3 is down)"
expect_equal "$(tail -1 <<<"$table")" "  --exclude='gpu[041,043]'"
expect_equal "$(rankfit compare gpu039.json --format json gpu04[01].json | jq -c '[.findings[].hosts, .exclude]')" \
  '[["gpu041"],["gpu041"]]'
expect_exit 0 "there is no clear majority" rankfit compare gpu040.json gpu041.json
expect_exit 1 "falls short of preset:dgx-a100" rankfit compare --expect preset:dgx-a100 gpu04[01].json
cp gpu041.json ./-copy.json
expect_exit 1 "-copy,gpu041: 11 of 12" rankfit compare --expect gpu040.json -- -copy.json gpu041.json
expect_exit 2 "as in 'srun rankfit compare'" rankfit compare
expect_exit 2 "gone.json: cannot open" rankfit compare gpu040.json gone.json
expect_exit 2 "did you mean '--expect'" rankfit compare --expct gpu040.json

echo "show says the same of a scenario, and offers no launch line for it"
jq -n '{nodes: [("gpu039", "gpu040", "gpu042") | {topology: "\(.).json", ranks: [{cpus: "48-63", gpus: ["0000:07:00.0"]}]}]}
  | .nodes[1].topology = "gpu041.json"' >job.json
table=$(rankfit show --scenario job.json --check) && fail "$table"
expect_in "$table" "node[0,2]: 2 nodes alike"
expect_in "$table" "warning node-differs, rank 1: 11 of 12 InfiniBand ports are up (mlx5_3 is down) (node1)"
expect_equal "$(tail -1 <<<"$table")" "  --exclude=node1"

echo "Nodes meet in a folder, and leave nothing in it"
mkdir shared own
# node RANK HOST FOLDER: the first of a node's two workers, of three nodes under torchrun.
node() {
  RANKFIT_TOPOLOGY=$2.json TORCHELASTIC_RUN_ID=none LOCAL_RANK=0 LOCAL_WORLD_SIZE=2 RANK=$1 WORLD_SIZE=6 \
    rankfit compare --shared-folder "$3" "${@:4}"
}
node 2 gpu041 shared &
node 4 gpu040 shared &
expect_exit 1 "1 of 3 nodes falls short" node 0 gpu039 shared
wait
expect_exit 1 "only 2 of 6 ranks answered within 3 s" node 0 gpu039 own --timeout 1
expect_equal "$(find shared own -mindepth 1)" ""

echo "A health check prints one line, also if the driver fails or hangs"
[[ $(rankfit topo --format json | jq '.gpus | length') == 0 ]] || skip "this machine has GPUs of its own"
add_two_gpus
export RANKFIT_TOPOLOGY=$work/hints.xml LD_LIBRARY_PATH=$1 SLURMD_NODENAME=n7
mkdir etc
bash -c "$(documented "> /etc/" | sed 's|/etc/|etc/|')"
rankfit topo --capture saved >/dev/null 2>&1
read -ra check < <(documented check_cmd_status | sed 's|.* -r 0 ||; s|/etc/|etc/|')
expect_equal "$("${check[@]}")" "n7: has all that ${check[-1]} has"
expect_exit 0 "n7: has all" rankfit compare --expect saved
fails_with() { expect_equal "$("${check[@]}" "${@:2}" || echo $?)" "n7: $1"$'\n1'; }
STAND_IN_NVLINKS='' fails_with "GPU 00f0:01:00.0 and 00f0:02:00.0 have 0 active NVLinks, not 4"
STAND_IN_FABRIC=3:0:1:1,3:999:1:1 fails_with "1 of 2 GPUs have a working NVLink fabric (00f0:02:00.0 is cut off)"
STAND_IN_FAILURE=18 expect_exit 1 "n7: the GPU driver does not start (libnvidia-ml.so.1: nvmlInit_v2" "${check[@]}"
STAND_IN_HANG=1 fails_with "the GPU driver did not answer within 1 s" --timeout 1
STAND_IN_FAILURE=18 rankfit topo --capture broken >/dev/null 2>&1
expect_exit 1 "broken: the GPU driver does not start" rankfit compare --expect saved broken
