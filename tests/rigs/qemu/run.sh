#!/bin/bash
# run.sh [--share FOLDER]... [--env NAME]... COMMAND...
# Runs COMMAND as root in an emulated two-socket Linux guest, and exits with its status; or with 77
# if this machine cannot run the guest.
#
#   socket  CPUs  NUMA node  "NVIDIA" GPUs                Ethernet NIC
#   0       0-7   0          0000:83:00.0, 0000:84:00.0   0000:85:00.0
#   1       8-15  1          0000:43:00.0, 0000:44:00.0   0000:45:00.0
#
# A core is two neighbouring CPUs, and NUMA node 2 has only memory. The GPUs' PCI order is the
# reverse of the sockets', so that "local rank modulo GPUs" is wrong here. They have no driver.
#
# The guest sees /usr, /etc, this project, the current folder, the folder of $RANKFIT and each
# shared FOLDER at their own paths and read-only; all else is empty and writable. It inherits
# RANKFIT, RANKFIT_SOURCE and each variable NAME. It is stopped after GUEST_TIMEOUT seconds, by
# default 900.
set -euo pipefail
rig=$(dirname "$(realpath "$0")")
shares=(/usr /etc "$(realpath "$rig/../../..")" "$PWD")
[[ -z ${RANKFIT:-} ]] || shares+=("$(dirname "$RANKFIT")")
variables=(RANKFIT RANKFIT_SOURCE)
while [[ $1 == --share || $1 == --env ]]; do
  if [[ $1 == --share ]]; then shares+=("$2"); else variables+=("$2"); fi
  shift 2
done

unavailable() {
  echo "skipped: $*"
  exit 77
}
[[ $(uname -m) == x86_64 ]] || unavailable "the guest runs this machine's programs, and is x86-64"
hash qemu-system-x86_64 cpio || unavailable "the guest needs qemu-system-x86 and cpio"
kit=$("$rig/kernel.sh") || unavailable "the guest's kernel could not be fetched"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
root=$scratch/root
mkdir -p "$root"/{rig/bin,proc,sys,dev,run,root,var/tmp,tmp}
chmod 1777 "$root/tmp" "$root/var/tmp"
for folder in bin sbin lib lib64; do ln -s "usr/$folder" "$root/$folder"; done
cp -r "$kit/busybox" "$kit/modules" "$root/rig"
cp "$rig/init" "$root"
# Sorted, a folder comes before those inside it, which then need no mount of their own.
printf '%s/\n' "${shares[@]%/}" | LC_ALL=C sort -u |
  awk 'outer == "" || index($0, outer) != 1 { outer = $0; print }' >"$root/rig/shares"
{
  for name in "${variables[@]}"; do
    [[ ! -v $name ]] || printf 'export %s=%q\n' "$name" "${!name}"
  done
  printf 'cd %q &&' "$PWD"
  printf ' %q' "$@"
} >"$root/rig/command"
(cd "$root" && find . | cpio --create --format=newc --quiet --owner=0:0) >"$scratch/initrd"

qemu=(qemu-system-x86_64 -nodefaults -no-reboot -display none -nic none
  -machine q35 -accel "tcg,thread=single" -cpu "Nehalem,+rdtscp"
  -smp "sockets=2,cores=4,threads=2" -m 1792M
  -kernel "$kit/kernel" -initrd "$scratch/initrd"
  -append "console=ttyS0 loglevel=1 panic=-1 mitigations=off cryptomgr.notests"
  -serial stdio -serial "file:$scratch/status")

add_numa_node() {
  qemu+=(-object "memory-backend-ram,id=ram$1,size=$2" -numa "node,nodeid=$1,memdev=ram$1")
}

# add_socket SOCKET BUS: its CPUs, its memory, and a PCIe switch with two GPUs and a NIC.
add_socket() {
  local socket=$1 slot
  add_numa_node "$socket" 768M
  qemu+=(-numa "cpu,node-id=$socket,socket-id=$socket"
    -device "pxb-pcie,id=host$socket,bus=pcie.0,bus_nr=$2,numa_node=$socket"
    -device "pcie-root-port,id=port$socket,bus=host$socket,chassis=$((socket + 1)),slot=8"
    -device "x3130-upstream,id=switch$socket,bus=port$socket")
  for slot in 0 1 2; do
    qemu+=(-device
      "xio3130-downstream,id=slot$socket$slot,bus=switch$socket,chassis=$((socket + 1)),slot=$slot")
  done
  for slot in 0 1; do
    qemu+=(-blockdev "null-co,node-name=gpu$socket$slot"
      -device "virtio-blk-pci,bus=slot$socket$slot,drive=gpu$socket$slot,class=0x0302")
  done
  # A restricted network leads neither to the host nor beyond it.
  qemu+=(-netdev "user,id=wire$socket,restrict=on"
    -device "e1000e,bus=slot${socket}2,netdev=wire$socket,romfile=")
}

tag=0
while read -r folder; do
  qemu+=(-fsdev "local,id=fs$tag,path=${folder//,/,,},readonly=on,security_model=none,multidevs=remap"
    -device "virtio-9p-pci,bus=pcie.0,fsdev=fs$tag,mount_tag=share$tag")
  tag=$((tag + 1))
done <"$root/rig/shares"
add_socket 0 0x80
add_socket 1 0x40
add_numa_node 2 256M

timeout --foreground "${GUEST_TIMEOUT:-900}" "${qemu[@]}" </dev/null
status=$(tr -dc 0-9 <"$scratch/status")
[[ -n $status ]] || echo "the guest stopped before the command ended" >&2
exit "${status:-1}"
