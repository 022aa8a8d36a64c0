#!/bin/bash
# mpi.sh NVML-STAND-IN-FOLDER: `compare` and `show` over MPI, on four pretend nodes.
# shellcheck source=tests/cli/compare/lib.sh
source "$RANKFIT_SOURCE/tests/cli/compare/lib.sh"
[[ $(rankfit topo --format json | jq '.gpus | length') == 0 ]] || skip "this machine has GPUs of its own"
mpi=mpich
[[ $(rankfit show) != *"Open MPI"* ]] || mpi=openmpi
"$RANKFIT_SOURCE/tests/rigs/loopback.sh" true || exit
add_two_gpus
cat >on_node <<SCRIPT
#!/bin/bash
export RANKFIT_TOPOLOGY=$work/hints.xml LD_LIBRARY_PATH=$1 STAND_IN_GPUS=$STAND_IN_GPUS STAND_IN_NVLINKS=0-1x4
[[ \$HOSTNAME != node1 ]] || STAND_IN_NVLINKS=0-1x2
[[ \$HOSTNAME != node3 ]] || export STAND_IN_HANG=1
exec $RANKFIT "\$@" --timeout 4 --format json
SCRIPT
chmod +x on_node

on_nodes() { "$RANKFIT_SOURCE/tests/rigs/mpi/run.sh" $mpi 1,2,1,1 "$work/on_node" "$@" 2>errors || true; }
# A folder that is not there shows that the nodes needed none.
expect_equal "$(on_nodes compare --shared-folder absent | jq -c '[.findings[] | [.code, .hosts]], .exclude' | xargs)" \
  "[[driver-hangs,[node3]],[node-differs,[node1]]] [node1,node3]"
expect_equal "$(on_nodes show | jq -c '[.findings[] | select(.code | test("hangs|differs")).ranks], .exclude' | xargs)" \
  "[[4],[1,2]] [node1,node3]"
