#!/bin/bash
# slurm.sh RECORDERS: inside the rig's two nodes, the manual's lines record a job, order it and
# launch it again. Only ranks on different nodes use TCP, so loopback's counter is the network's.
# shellcheck source=tests/cli/record/lib.sh
source "$RANKFIT_SOURCE/tests/cli/record/lib.sh"
mpicc.openmpi -o app "$programs/opposite.c"
export SLURM_MPI_TYPE=pmix OMPI_MCA_btl=self,vader,tcp OMPI_MCA_btl_tcp_if_include=lo
# The nodes have one host name, so their shared memory needs a folder for each.
mkdir node0 node1
cat >prolog <<END
#!/bin/sh
echo export OMPI_MCA_btl_vader_backing_directory=$work/\$SLURMD_NODENAME
END
chmod +x prolog
export SLURM_TASK_PROLOG=$work/prolog
mapfile -t lines < <(sed -n '/^srun rankfit record/,/^```/p' "$RANKFIT_SOURCE/docs/traffic.md")

cat >job <<END
count() { awk '\$1 == "lo:" { print \$2 }' /proc/net/dev >>counts; }
count; ${lines[0]}
count; ${lines[1]}
count; ${lines[2]}
count
END
salloc -N 2 -n 4 bash -e job >said 2>&1 </dev/null || fail "$(<said)"
expect_equal "$(grep -o heard said | wc -l)" 8
expect_equal "$(recorded traffic.mtx)" "$(cat sent.* | by_pair)"
mapfile -t counts <counts
before=$((counts[1] - counts[0])) after=$((counts[3] - counts[2]))
echo "$before bytes crossed the network before, and $after after"
((before > 4000000 && after < 1000000)) || fail "$(<said)"
