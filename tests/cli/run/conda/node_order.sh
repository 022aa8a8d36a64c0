#!/bin/bash
# node_order.sh PROBE torch: the manual's lines for an order of nodes, under real torchrun agents. Each
# pretend node has a host name of its own.
# shellcheck source=tests/cli/run/conda/lib.sh
source "$RANKFIT_SOURCE/tests/cli/run/conda/lib.sh"
as_a_user
ln -s "$prefix/bin/"{python,torchrun} bin/
export TMPDIR=$work GLOO_SOCKET_IFNAME=lo NODES=3
printf '127.0.0.1%s\n' ' localhost' '1 n1' '2 n2' '3 n3' >etc_hosts

# A chain of three stages has to start or end at n2, which is alone under its switch.
printf 'SwitchName=%s Nodes=%s\n' s0 n1,n3 s1 n2 >topology.conf
export JOB="--mesh pp=3 --ranks-per-node 1 --nodelist n1,n2,n3 --topology-conf topology.conf"
# shellcheck disable=SC2086
rankfit order $JOB --format nodes -o hosts
[[ $(sed -n 2p hosts) != n2 ]] || fail "the order is the one given"

cat >train.py <<'END'
import json, os, socket
import torch.distributed as dist

dist.init_process_group("gloo")
hosts = [None] * dist.get_world_size()
dist.all_gather_object(hosts, socket.gethostname())
report = {"rank": dist.get_rank(), "node": os.environ["GROUP_RANK"], "hosts": " ".join(hosts)}
os.write(1, (json.dumps(report) + "\n").encode())
dist.destroy_process_group()
END

# on_each_node WORDS: runs the manual's line that has these words.
on_each_node() {
  local line node agent agents=()
  line=$(documented training.md "$1")
  for node in n1 n2 n3; do
    # shellcheck disable=SC2016
    timeout 300 unshare --uts --mount bash -ec \
      'hostname "$0"; mount --bind etc_hosts /etc/hosts; eval "$1"' $node "$line" &
    agents+=("$!")
  done
  for agent in "${agents[@]}"; do wait "$agent" || return; done
}

GPUS=1 launch on_each_node "--format node-rank"
expect_equal "$(each '.rank, .node')" "0 1 2 0 1 2"
expect_equal "$(of_ranks 'map(.hosts) | unique[]')" "$(xargs <hosts)"

GPUS=2 launch on_each_node "--rdzv-backend c10d"
expect_equal "$(each '.rank, .node')" "0 1 2 3 4 5 0 0 1 1 2 2"
expect_equal "$(of_ranks 'map(.hosts) | unique[]')" "$(sed p hosts | xargs)"
