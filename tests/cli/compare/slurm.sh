#!/bin/bash
# Runs beside the rig's Slurm, with three nodes.
# shellcheck source=tests/cli/compare/lib.sh
source "$RANKFIT_SOURCE/tests/cli/compare/lib.sh"
for host in node0 node2; do describe $host preset:dgx-a100; done
describe node1 preset:dgx-a100 '.nics[3] |= (.usable = false | .ports[0].up = false)'

# The nodes are one machine, so each is given its description as it starts rankfit.
mkdir bin
# shellcheck disable=SC2016
printf '#!/bin/sh\nRANKFIT_TOPOLOGY=%q/$SLURMD_NODENAME.json exec %q "$@"\n' "$work" "$RANKFIT" >bin/rankfit
chmod +x bin/rankfit
PATH=$work/bin:$PATH

table=$(salloc -Q -N 3 -n 6 --overcommit bash -c "$(documented "srun rankfit compare")") && fail "$table"
expect_in "$table" "node1: 11 of 12 InfiniBand ports are up (mlx5_3 is down)"
expect_in "$table" "1 of 3 nodes falls short"
expect_exit 0 "None of 2 nodes falls short" srun -N 2 "$(tail -1 <<<"$table" | xargs)" rankfit compare
expect_equal "$(find . -name '.rankfit*')" ""

echo "The manual's health check drains only the faulty node"
for host in node0 node1 node2; do
  SLURMD_NODENAME=$host bash -c "$(documented State=DRAIN | sed 's|/etc/rankfit-node|node0|')"
done
expect_equal "$(sinfo --noheader --list-reasons --format '%N %E')" \
  "node1 node1: 11 of 12 InfiniBand ports are up (mlx5_3 is down)"
