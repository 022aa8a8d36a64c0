#!/bin/bash
# wheel.sh BUILD_DIR OUTPUT_DIR: packs the wheel from a build in which the target rankfit_python is
# made. It compiles nothing. PYTHON names a Python with pip and scikit-build-core; by default that
# is python3 if it has them, else conda-forge's.
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")
# shellcheck source=tools/conda.sh
source "$root/tools/conda.sh"

if [[ -z ${PYTHON:-} ]]; then
  PYTHON=python3
  "$PYTHON" -c 'import pip, scikit_build_core' 2>/dev/null ||
    PYTHON=$(conda_environment python-tools)/bin/python || {
    echo "The wheel needs scikit-build-core: install it for python3, or install micromamba." >&2
    exit 77
  }
fi
mkdir -p "$2"
rm -f "$2"/rankfit_hpc-*.whl
"$PYTHON" -m pip wheel --quiet --disable-pip-version-check --no-index --no-deps --no-build-isolation \
  --config-settings=cmake.source-dir=bindings/python/wheel \
  --config-settings=cmake.define.RANKFIT_BUILD="$(realpath "$1")" --wheel-dir "$2" "$root"
ls "$2"/rankfit_hpc-*.whl
