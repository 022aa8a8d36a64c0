#!/bin/bash
# kernel.sh: prints the folder that holds the guest's kernel, its modules and a static busybox.
# The first call unpacks them from Debian's packages into the user's cache; nothing is installed.
set -euo pipefail
kit=${XDG_CACHE_HOME:-${HOME:-/tmp}/.cache}/rankfit/guest-1

# In the order of loading. One that the package lacks is built into its kernel.
modules=(virtio_ring virtio virtio_pci_modern_dev virtio_pci_legacy_dev virtio_pci netfs fscache
  9pnet 9pnet_virtio 9p e1000e)

unpack() {
  local image package module file index=10
  image=$(apt-cache depends linux-image-amd64 | sed -n 's/^ *Depends: \(linux-image-.*\)/\1/p')
  [[ -n $image ]] || { echo "apt knows no linux-image-amd64" && return 1; }
  apt-get download -qq "$image" busybox-static
  for package in ./*.deb; do dpkg-deb --extract "$package" tree; done
  mkdir -p kit/modules
  cp tree/boot/vmlinuz-* kit/kernel
  cp "$(find tree -type f -path '*/bin/busybox')" kit/
  for module in "${modules[@]}"; do
    file=$(find tree -name "$module.ko" -o -name "$module.ko.xz")
    [[ -z $file ]] || xzcat --force "$file" >"kit/modules/$index-$module.ko"
    index=$((index + 1))
  done
}

mkdir -p "${kit%/*}"
exec {lock}>"$kit.lock"
flock "$lock"
if [[ ! -d $kit ]]; then
  scratch=$(mktemp -d "$kit.XXXXXX")
  trap 'rm -rf "$scratch"' EXIT
  cd "$scratch"
  unpack >&2
  mv kit "$kit"
fi
echo "$kit"
