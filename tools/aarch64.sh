#!/bin/bash
# aarch64.sh: cross-compiles for Arm, and runs the tests of the core and the simulator and the judges
# under qemu-user. Plans and orders must equal those of build/rankfit. It takes root and Linux 6.7.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=tools/packages.sh
source tools/packages.sh
# shellcheck source=tools/build.sh
source tools/build.sh

build=$PWD/build-aarch64
sysroot=$build/sysroot

# The kernel starts Arm programs through qemu only inside this namespace.
if [[ ${1:-} == --inside ]]; then
  mount -t binfmt_misc binfmt_misc /proc/sys/fs/binfmt_misc
  cat /usr/lib/binfmt.d/qemu-aarch64.conf >/proc/sys/fs/binfmt_misc/register
  export QEMU_LD_PREFIX=$sysroot
  check "$build" -LE 'release|capped|mpi|slurm|vm' -R "^($(IFS='|' && echo "${core_tests[*]}")|judge)\."
  RANKFIT_SOURCE=$PWD tests/package/same_answers.sh build/rankfit "$build/rankfit"
  exit
fi

need "${build_packages[@]}" "${test_packages[@]}" g++-aarch64-linux-gnu qemu-user-static mmdebstrap
if [[ ! -d $sysroot ]]; then
  mkdir -p "$build"
  rm -rf "$sysroot.part"
  mmdebstrap --quiet --variant=extract --architectures=arm64 \
    --include=libstdc++-12-dev,libboost-context-dev,libboost-test-dev,libcereal-dev,libcli11-dev \
    --include=libfmt-dev,libhwloc-dev,libpugixml-dev,libyaml-cpp-dev,nlohmann-json3-dev \
    bookworm "$sysroot.part" "deb $(debian_mirror) bookworm main"
  mv "$sysroot.part" "$sysroot"
fi

PKG_CONFIG_SYSROOT_DIR=$sysroot PKG_CONFIG_LIBDIR=$sysroot/usr/lib/aarch64-linux-gnu/pkgconfig \
  CC=aarch64-linux-gnu-gcc CXX=aarch64-linux-gnu-g++ configure dev -B "$build" \
  -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 -DCMAKE_SYSROOT="$sysroot" \
  -DCMAKE_FIND_ROOT_PATH_MODE_{LIBRARY,INCLUDE,PACKAGE}=ONLY -DRANKFIT_WITH_MPI=OFF \
  -DRANKFIT_BUILD_BENCHMARKS=OFF -DRANKFIT_TIMEOUT_FACTOR=10
cmake --build "$build" --parallel "$jobs" --target rankfit_command "${core_tests[@]/#/test_}"
configure dev
cmake --build build --parallel "$jobs" --target rankfit_command
exec unshare --map-root-user --mount tools/aarch64.sh --inside
