#!/bin/bash
# reads.sh PROBE: however many steps of rankfit run need them, it reads the site's file, the machine,
# the GPU driver's lists and its ancestors once.
# shellcheck source=tests/cli/run/launchers/lib.sh
source "$RANKFIT_SOURCE/tests/cli/run/launchers/lib.sh"

if [[ -z ${HAS_OWN_MOUNTS:-} ]]; then
  isolate=(unshare --mount --map-root-user)
  "${isolate[@]}" strace -o /dev/null mount -t tmpfs none /proc/driver ||
    skip "needs strace, and the right to mount in a namespace"
  HAS_OWN_MOUNTS=1 "${isolate[@]}" "$0" "$@"
  exit
fi

put() { mkdir -p "${1%/*}" && printf '%b\n' "$2" >"$1"; }

# add_function ADDRESS CLASS VENDOR DEVICE
add_function() {
  put "/sys/bus/pci/devices/$1/class" "0x$2"
  put "/sys/bus/pci/devices/$1/vendor" "0x$3"
  put "/sys/bus/pci/devices/$1/device" "0x$4"
}

# The real CPUs, with no devices but a ConnectX-8 and its Data Direct function.
clear_devices() {
  local folder
  for folder in /sys/bus /sys/class /proc/driver /dev; do mount -t tmpfs none "$folder"; done
  add_function 0000:20:00.0 020700 15b3 1023
  put /sys/bus/pci/devices/0000:20:00.0/infiniband/mlx5_0/ports/1/state '4: ACTIVE'
  add_function 0000:21:00.0 080100 15b3 2100
}

add_nvidia_gpu() {
  add_function "0000:1$1:00.0" 030200 10de 2330
  put "/proc/driver/nvidia/gpus/0000:1$1:00.0/information" \
    "Model: H100\nGPU UUID: GPU-0000000$1\nDevice Minor: $1"
  put "/dev/nvidia$1" ''
}

add_amd_gpu() {
  add_function "0000:1$1:00.0" 038000 1002 7408
  put "/sys/class/kfd/kfd/topology/nodes/$1/properties" \
    "simd_count 440\nlocation_id $((0x1${1}00))\ndrm_render_minor $((128 + $1))"
  put "/dev/dri/renderD$((128 + $1))" ''
  put /dev/kfd ''
}

# The entry needs the machine before the plan does, and the plan for two GPUs needs their links too.
put "$work/site.yaml" 'schema: 1\nnodes:\n  - match: {gpus: 4}\n    gpus-per-rank: 2'
export RANKFIT_CONFIG=$work/site.yaml CUDA_DEVICE_ORDER=PCI_BUS_ID
# With two launchers' variables, only the ancestors tell which one started the rank.
export SLURM_JOB_ID=7 SLURM_STEP_ID=0 SLURM_PROCID=0 SLURM_LOCALID=0 SLURM_NTASKS=1
rank=(env OMPI_COMM_WORLD_{,LOCAL_}{RANK=0,SIZE=1} "$RANKFIT" run -- printenv RANKFIT_GPUS)

# expect_read_once FILE-OF-THE-DRIVER
expect_read_once() {
  local path wanted=("$1" "$RANKFIT_CONFIG" "/proc/$$/environ" online
    /sys/bus/pci/devices /sys/bus/pci/devices/0000:21:00.0/{class,device})
  expect_equal "$(strace -o "$work/calls" -e trace=open,openat "${rank[@]}")" \
    0000:10:00.0,0000:11:00.0
  cut -d '"' -f 2 "$work/calls" >"$work/opened"
  for path in "${wanted[@]}"; do
    expect_equal "$path: $(grep -cxF "$path" "$work/opened")" "$path: 1"
  done
}

clear_devices
for gpu in 0 1 2 3; do add_nvidia_gpu "$gpu"; done
expect_read_once /proc/driver/nvidia/gpus/0000:10:00.0/information

clear_devices
for gpu in 0 1 2 3; do add_amd_gpu "$gpu"; done
expect_read_once /sys/class/kfd/kfd/topology/nodes/0/properties

# Without a GPU, it does not search for a driver's library.
clear_devices
unset LD_LIBRARY_PATH LD_PRELOAD "${!SLURM_@}"
strace -o "$work/calls" -e trace=open,openat "$RANKFIT" run -- true
expect_equal "$(grep -E 'libcuda|libamdhip' "$work/calls" || true)" ""
