#!/bin/bash
# lammps.sh RECORDERS: on Debian's LAMMPS, the recorder and Open MPI's monitoring count the same
# bytes for every pair, and the results are those of a run without either.
# shellcheck source=tests/cli/record/lib.sh
source "$RANKFIT_SOURCE/tests/cli/record/lib.sh"
hash lmp || skip "needs Debian's lammps"

sed 's/0 24/0 10/g; s/10 11 12 10/4 5 5 4/' "$RANKFIT_SOURCE/benchmarks/order/melt.lmp" >melt.lmp
results() { sed -n '/^ *Step /,/^Loop/p' | sed '$d'; }
for shape in periodic ball; do
  lammps=(lmp -in melt.lmp -var shape "$shape" -log none)
  alone=$(mpiexec.openmpi -n 6 "${lammps[@]}" | results)
  expect_in "$alone" " 40 "
  expect_equal "$(mpiexec.openmpi -n 6 --mca pml ob1,monitoring --mca pml_monitoring_enable 2 \
    --mca pml_monitoring_enable_output 3 --mca pml_monitoring_filename monitored \
    rankfit record -- "${lammps[@]}" | results)" "$alone"
  (($(recorded traffic.mtx | wc -l) > 6)) || fail "too little was recorded: $(<traffic.mtx)"
  expect_equal "$(recorded traffic.mtx)" "$(awk '$1 == "E" { print $2, $3, $4 }' monitored.*.prof | by_pair)"
done
expect_exit 0 "% of all traffic" rankfit order --traffic traffic.mtx --ranks-per-node 3
