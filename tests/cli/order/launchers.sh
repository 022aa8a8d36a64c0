#!/bin/bash
# launchers.sh openmpi|mpich|slurm: real launchers put each rank where the exported order says.
# For Slurm it runs inside the rig, with three nodes.
# shellcheck source=tests/support/lib.sh
source "$RANKFIT_SOURCE/tests/support/lib.sh"
cd "$work"

printf 'node%s\n' 0 0 1 1 2 2 >slots
printf '%s\n' from,to,bytes 0,5,90 1,3,80 2,4,70 >traffic.csv
order=("$RANKFIT" order --traffic traffic.csv --slots slots)
wanted=$("${order[@]}" --format json | jq -r '.slots | to_entries[] | "\(.key) node\(.value / 2 | floor)"')
expect_equal "$(awk '$1 == 0 || $1 == 5 { print $2 }' <<<"$wanted" | uniq | wc -l)" 1

# expect_lands LAUNCHER...
expect_lands() {
  # shellcheck disable=SC2016 # each rank's shell expands these
  expect_equal "$("$@" bash -c 'echo "${OMPI_COMM_WORLD_RANK:-${PMI_RANK:-$SLURM_PROCID}} ${SLURMD_NODENAME:-$HOSTNAME}"' | sort)" "$wanted"
}

# The MPI rig names the hosts itself, so a host file is tried without it.
agent=$RANKFIT_SOURCE/tests/rigs/mpi/enter_node.sh
on_loopback() { "$RANKFIT_SOURCE/tests/rigs/loopback.sh" "$@"; }

case $1 in
  openmpi)
    rig=("$RANKFIT_SOURCE/tests/rigs/mpi/run.sh" openmpi "2,2,2")
    "${rig[@]}" true || exit
    "${order[@]}" --format slurm -o hosts
    expect_lands on_loopback mpiexec.openmpi --allow-run-as-root --mca plm_rsh_agent "$agent" \
      --mca plm_rsh_no_tree_spawn 1 --mca oob_tcp_if_include lo --mca if_base_do_not_resolve 1 \
      --map-by seq --hostfile hosts -n 6

    (($(hwloc-calc --number-of core all) > 1)) || skip "a rankfile needs two cores"
    "${order[@]}" --format rankfile -o rankfile
    expect_lands "${rig[@]}" --rankfile rankfile
    # shellcheck disable=SC2016
    expect_equal "$("${rig[@]}" --rankfile rankfile bash -c \
      'echo "$OMPI_COMM_WORLD_RANK $(hwloc-calc --intersect core "$(hwloc-bind --get)")"' | sort)" \
      "$("${order[@]}" --format json | jq -r '.slots | to_entries[] | "\(.key) \(.value % 2)"')"
    ;;
  mpich)
    "$RANKFIT_SOURCE/tests/rigs/mpi/run.sh" mpich 1 true || exit
    "${order[@]}" --format hydra -o hosts
    expect_lands on_loopback mpiexec.mpich -launcher rsh -launcher-exec "$agent" \
      -localhost 127.0.0.1 -f hosts -n 6
    ;;
  slurm)
    "${order[@]}" --format slurm -o hosts
    expect_lands env SLURM_HOSTFILE=hosts srun --distribution=arbitrary -n 6

    # node0 and node1 are under one switch, and node2 under another.
    scontrol show topology >switches
    srun -N 3 -n 3 --label printenv SLURM_TOPOLOGY_ADDR | sort | cut -d' ' -f2 >addresses
    cost() { "$RANKFIT" order --grid 3 --format json "$@" | jq .before.cost; }
    expect_equal "$(cost --topology-conf switches --ranks-per-node 1) $(cost --slots addresses)" "800 800"
    ;;
esac
