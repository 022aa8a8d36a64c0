# shellcheck shell=bash disable=SC2034 # the lists are used by the scripts that source this
# The Debian and Ubuntu packages of each job, and their installation.

build_packages=(
  g++ cmake ninja-build pkg-config libboost-dev libboost-context-dev libcereal-dev libcli11-dev
  libfmt-dev libhwloc-dev libpugixml-dev libyaml-cpp-dev nlohmann-json3-dev libopenmpi-dev openmpi-bin
)
test_packages=(
  libboost-test-dev libbenchmark-dev liblemon-dev libscotch-dev gfortran libmpich-dev mpich hwloc-nox iproute2
  jq make python3 time file dpkg-dev git procps bzip2 strace
)
rig_packages=(slurmctld slurmd slurm-client munge qemu-system-x86 cpio numactl xz-utils ibsim-utils infiniband-diags)
lint_packages=(clang-format-19 clang-tidy-19 libomp-19-dev shellcheck)
clang_packages=(clang-19 libclang-rt-19-dev libomp-19-dev)

missing_packages() {
  local package
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Abbrev}' "$package" 2>/dev/null) == *ii* ]] || echo "$package"
  done
}

# Installs those of the packages that are missing, or names them and fails.
need() {
  if ! command -v apt-get >/dev/null; then
    echo "dev: this is not Debian or Ubuntu, so nothing is installed; docs/install.md lists what is needed" >&2
    return 0
  fi
  local missing as_root=()
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]} > 0)) || return 0
  if ((EUID != 0)); then
    as_root=(sudo)
    if ! sudo -n true 2>/dev/null && ! { [[ -t 0 ]] && sudo -v; }; then
      echo "dev: these packages are missing, and installing them takes root:" >&2
      echo "  apt-get install ${missing[*]}" >&2
      echo "docs/install.md shows a way without root." >&2
      return 1
    fi
  fi
  echo "dev: installing ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq >&2 &&
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# As need, for packages whose tests skip without them.
want() {
  need "$@" || echo "dev: going on without them" >&2
}
