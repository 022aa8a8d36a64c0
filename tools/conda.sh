# shellcheck shell=bash
# Sourced by .ci/run and by tests. The programs that Debian lacks come from conda-forge, into one
# cache outside the checkout, where each environment is created once.
conda_cache=${RANKFIT_CONDA_CACHE:-${XDG_CACHE_HOME:-${HOME:-/tmp}/.cache}/rankfit/conda}

conda_platform=linux-$(uname -m | sed s/x86_64/64/)

declare -A conda_packages=(
  [openmpi]="openmpi=5 mpi4py python=3.13"
  [mpich]="mpich=5 mpi4py python=3.13"
  [intel]="impi_rt"
  [mvapich]="mvapich"
  [nvml]="cuda-nvml-dev"
  [torch]="pytorch-cpu numpy python=3.13"
  [python-tools]="python=3.13 pip scikit-build-core pytest ruff mypy mpi4py openmpi=5"
  [python-oldest]="python=3.9"
)

# CI does not need these, so they are created when they are used.
declare -A conda_release_packages=(
  [portable]="gxx_impl_$conda_platform=13 sysroot_$conda_platform=2.28 auditwheel patchelf"
  [frameworks]="pytorch-cpu lightning accelerate numpy python=3.13"
)

# conda_environment NAME [PACKAGE...]: prints the prefix of an environment with these packages, by
# default those that the tables above give for NAME. Without micromamba it says so and returns 77,
# the status of a skipped test.
conda_environment() {
  local name=$1 packages=("${@:2}") prefix
  ((${#packages[@]} > 0)) || read -ra packages <<<"${conda_packages[$name]:-${conda_release_packages[$name]}}"
  prefix=$conda_cache/$name-$(cksum <<<"${packages[*]}" | cut -d' ' -f1)
  if [[ ! -e $prefix/.complete ]]; then
    if ! hash micromamba 2>/dev/null; then
      echo "skipped: conda-forge's $name needs micromamba, which is not installed" >&2
      return 77
    fi
    mkdir -p "$conda_cache"
    (
      flock 9
      [[ -e $prefix/.complete ]] && exit
      rm -rf "$prefix"
      micromamba create --quiet --yes --root-prefix "$conda_cache/root" --prefix "$prefix" \
        --override-channels --channel conda-forge "${packages[@]}" && touch "$prefix/.complete"
    ) 9>"$conda_cache/lock" >&2 || return 1
  fi
  echo "$prefix"
}

# Creates every environment of the first table, so that no test spends its time limit on downloads.
conda_environments() {
  local name
  for name in "${!conda_packages[@]}"; do
    conda_environment "$name" >/dev/null || (($? == 77)) || return 1
  done
}
