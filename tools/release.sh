#!/bin/bash
# release.sh [CHECK...]: the checks that are too slow for CI; by default all of them.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=tools/packages.sh
source tools/packages.sh
# shellcheck source=tools/build.sh
source tools/build.sh
# shellcheck source=tools/conda.sh
source tools/conda.sh

# Other toolchains only have to compile it and agree, so they do not optimise.
unoptimised=(-DCMAKE_CXX_FLAGS_RELEASE=-O0 -DRANKFIT_BUILD_BENCHMARKS=OFF -DRANKFIT_TIMEOUT_FACTOR=5)

slow_tests() {
  need gromacs lammps # for the recipes of docs/jobs.md, and the recorder
  configure dev
  cmake --build build --parallel "$jobs"
  check build -L release
}

# The guest has too little memory for the sanitizers, and so have the tests that cap their own.
sanitizers() {
  configure sanitize
  cmake --build build-sanitize --parallel "$jobs"
  check build-sanitize -LE 'release|vm|capped'
}

clang_without_options() {
  need "${clang_packages[@]}"
  CC=clang-19 CXX=clang++-19 configure dev -B build-clang "${unoptimised[@]}" \
    -DRANKFIT_WITH_MPI=OFF -DRANKFIT_WITH_HWLOC=OFF
  cmake --build build-clang --parallel "$jobs"
  check build-clang -LE 'release|vm|capped'
}

# The current compiler, Boost and libraries, as a user without root gets them.
conda_forge() {
  local prefix=$PWD/build-conda/env
  [[ -d $prefix ]] || micromamba create --quiet --yes --prefix "$prefix" --file environment.yml
  local inside=(micromamba run --prefix "$prefix")
  "${inside[@]}" cmake --preset dev -B build-conda/build "${unoptimised[@]}" -DRANKFIT_WERROR=OFF \
    -DRANKFIT_CORPUS="${RANKFIT_CORPUS:-}" --log-level=WARNING
  "${inside[@]}" cmake --build build-conda/build --parallel "$jobs" --target all
  "${inside[@]}" ctest --test-dir build-conda/build --output-on-failure --parallel "$jobs" \
    -LE 'release|vm|capped|slurm|mpi|conda'
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 \
    "${inside[@]}" mpirun -n 2 --oversubscribe build-conda/build/docs/examples/pick
}

# The manual's line builds the conda package, and installs it for the recipe's tests.
conda_recipe() {
  local tools
  tools=$(conda_environment rattler-build rattler-build)/bin
  PATH=$tools:$PATH env -u CMAKE_CXX_COMPILER_LAUNCHER \
    bash -ec "$(grep -o 'rattler-build build [^`]*' docs/install.md)"
}

# The wheel and the command of ./dev wheel, with the oldest glibc that they promise to run on.
portable() {
  configure dev
  cmake --build build --parallel "$jobs" --target rankfit_command
  ./dev wheel
  RANKFIT=$PWD/build/rankfit RANKFIT_SOURCE=$PWD tests/package/old_glibc.sh dist
}

aarch64() { tools/aarch64.sh; }

# The README's two commands, in a Debian that has only git and a clone of HEAD. It takes root.
clean_tree() {
  need debootstrap
  local tree
  tree=$(mktemp -d)
  chmod 755 "$tree"
  debootstrap --variant=minbase --include=git bookworm "$tree" "$(debian_mirror)" >/dev/null
  cp -r /etc/hosts "$tree/etc/"
  git clone --quiet . "$tree/root/rankfit"
  local status=0
  # shellcheck disable=SC2016 # the inner shell expands $1
  unshare --mount sh -ec '
    mount --bind "$1" "$1"
    for shared in proc sys dev; do mount --rbind "/$shared" "$1/$shared"; done
    exec chroot "$1" env -u RANKFIT_CORPUS -u CMAKE_CXX_COMPILER_LAUNCHER \
      sh -ec "cd /root/rankfit; ./dev demo; ./dev test"' sh "$tree" || status=$?
  rm -rf --one-file-system "$tree"
  return "$status"
}

checks=(slow_tests sanitizers clang_without_options conda_forge conda_recipe portable aarch64
  clean_tree)
need "${build_packages[@]}" "${test_packages[@]}" "${rig_packages[@]}"
(($# > 0)) || set -- "${checks[@]}"
for name; do
  [[ " ${checks[*]} " == *" $name "* ]] || { echo "dev: the checks are: ${checks[*]}" >&2 && exit 2; }
  echo "== $name"
  "$name"
done
echo "passed: $*"
