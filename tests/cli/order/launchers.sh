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

# as_printed PAGE WORDS [WRAPPER...]: runs the manual's line that has these words.
as_printed() { "${@:3}" bash -c "$(grep -F -m 1 -- "$2" "$RANKFIT_SOURCE/docs/$1")"; }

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
    as_printed training.md "printenv SLURM_TOPOLOGY_ADDR" salloc -N 3 --ntasks-per-node 2
    expect_equal "$(sed 's/.*\.//' addresses | xargs)" "node0 node1 node2"
    cost() { "$RANKFIT" order --grid 3 --format json "$@" | jq .before.cost; }
    expect_equal "$(cost --topology-conf switches --ranks-per-node 1) $(cost --slots addresses)" "800 800"

    mkdir bin
    ln -s "$RANKFIT" bin/rankfit
    PATH=$work/bin:$PATH
    # shellcheck disable=SC2016
    echo 'echo "$SLURM_PROCID $SLURMD_NODENAME $RANKFIT_CPUS"' >app
    chmod +x app

    # Each rank gets the core of its slot, also where that is not the one that srun gave it.
    (($(hwloc-calc --number-of core all) > 1)) || skip "the order inside a node needs two cores"
    printf 'node%s\n' 2 0 0 2 1 1 >hosts
    echo '{"schema": 1, "slots": [5, 0, 1, 4, 3, 2]}' >order.json
    as_printed order.md "--rank-order order.json --" | sort >landed
    cpus_of() { awk -v rank="$1" '$1 == rank { print $3 }' landed; }
    expect_equal "$(cut -d' ' -f2 landed)" "$(<hosts)"
    expect_equal "$(cpus_of 3) $(cpus_of 0) $(cpus_of 5) $(cpus_of 4)" "$(cpus_of 1) $(cpus_of 2) $(cpus_of 1) $(cpus_of 2)"
    (($(cpus_of 1 | grep -o '^[0-9]*') < $(cpus_of 2 | grep -o '^[0-9]*'))) || fail "$(<landed)"

    # The allocation gives the hosts, and a job of two nodes takes the two under one switch.
    salloc -N 3 --ntasks-per-node 2 rankfit order --mesh pp=2,tp=2 --topology-conf switches --format nodes -o hosts
    expect_equal "$(sort hosts | xargs)" "node0 node1"
    printf 'node%s\n' 2 0 >hosts
    printf '#!/bin/bash\nexec bash "$@"\n' >bin/python
    chmod +x bin/python
    # shellcheck disable=SC2016
    echo 'echo "$RANK $SLURM_PROCID $SLURMD_NODENAME $MASTER_ADDR"' >train.py
    expect_equal "$(NODES=2 GPUS=2 as_printed training.md "srun --nodelist" salloc -N 3 --ntasks-per-node 2 | sort | xargs)" \
      "0 0 node2 node2 1 1 node2 node2 2 2 node0 node2 3 3 node0 node2"
    ;;
esac
