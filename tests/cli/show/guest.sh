#!/bin/bash
# guest.sh CUDA-STAND-IN-FOLDER: runs in the two-socket guest.
# shellcheck source=tests/cli/show/lib.sh
source "$RANKFIT_SOURCE/tests/cli/show/lib.sh"
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_mpi_yield_when_idle=1
gpus=(0000:43:00.0 0000:44:00.0 0000:83:00.0 0000:84:00.0)
STAND_IN_GPUS=$(IFS=, && echo "${gpus[*]}")
export LD_LIBRARY_PATH=$1 STAND_IN_GPUS

echo "A bad launch line is flagged, and the suggested one passes"
table=$(mpirun -n 4 --map-by hwthread --bind-to hwthread numactl --membind=1 \
  "$RANKFIT" show --check) && fail "$table"
for finding in "shared-core, ranks 0-3" "memory-remote, ranks 0-3" "gpu-remote, ranks 0-1"; do
  expect_in "$table" "warning $finding"
done
expect_in "$table" "2 of 4 ranks are local to their GPU; 4 can be."
expect_exit 0 "4 of 4 ranks are local to their GPU." bash -c "$(suggested_line "$table")"

echo "Thread rows equal what the OpenMP runtime reports from each thread"
for format in table json yaml svg; do
  OMP_NUM_THREADS=3 OMP_PLACES='{8,9},{5},{10:4}' OMP_PROC_BIND=close OMP_DISPLAY_AFFINITY=true \
    OMP_AFFINITY_FORMAT='thread %n %A' "$RANKFIT" show --format $format >"$work/out" 2>"$work/own"
  expect_equal "$(grep ^thread "$work/own" | sort | cut -d' ' -f2- | xargs)" "0 8-9 1 5 2 10-13"
  case $format in
    table | svg)
      expect_equal "$(sed 's/ *<[^>]*preserve">//; s/<\/text>//' "$work/out" |
        grep -E '^ +[0-9]+ +[0-9,-]+$' | xargs)" "0 8-9 1 5 2 10-13"
      ;;
    json | yaml)
      expect_in "$(tr -d '" ' <"$work/out")" \
        "threads:[{thread:0,cpus:[8,9]},{thread:1,cpus:[5]},{thread:2,cpus:[10,11,12,13]}]"
      ;;
  esac
done

echo "Under run, show knows what was asked for"
for options in "--reserve 0,8" "--gpus-per-rank 0" "--cores-per-rank 1 --gpus-per-rank 2"; do
  read -ra words <<<"$options"
  expect_exit 0 "No warnings." mpirun -n 4 --bind-to none "$RANKFIT" run "${words[@]}" -- "$RANKFIT" show --check
done

echo "Two half-node Slurm jobs stay apart"
"$RANKFIT_SOURCE/tests/rigs/slurm/run.sh" "$(dirname "$0")/half_node.sh"

echo "The kernel's device cgroup is seen, and so is a cpuset"
mount -t tmpfs tmpfs /proc/driver
mkdir /run/devices
mount -t cgroup -o devices cgroup /run/devices
for minor in 0 1 2 3; do
  mkdir -p "/proc/driver/nvidia/gpus/${gpus[minor]}" "/run/devices/$minor"
  echo "Device Minor: $minor" >"/proc/driver/nvidia/gpus/${gpus[minor]}/information"
  mknod "/dev/nvidia$minor" c 195 "$minor"
done
echo 'c 195:1 rwm' >/run/devices/0/devices.deny
echo +cpuset >/sys/fs/cgroup/cgroup.subtree_control
mkdir /sys/fs/cgroup/job
echo 0-3 >/sys/fs/cgroup/job/cpuset.cpus
echo $$ >/sys/fs/cgroup/job/cgroup.procs
cat >"$work/confined" <<'SCRIPT'
rank=$OMPI_COMM_WORLD_RANK
echo $$ >"/run/devices/$rank/cgroup.procs"
CUDA_VISIBLE_DEVICES=$rank exec "$RANKFIT" show --format json
SCRIPT
json=$(mpirun -n 2 --bind-to core bash "$work/confined")
# Both GPUs are on the other socket, but no CPU there is allowed: that is only a note.
expect_equal "$(jq -c '[.findings[] | select(.code | startswith("gpu")) | [.code, .severity, .ranks]]' <<<"$json")" \
  '[["gpu-isolated","warning",[0]],["gpu-remote","note",[0,1]]]'
