#!/bin/bash
# run.sh BUILD_DIR: prints the Python row of the table of ratios.
set -euo pipefail
build=${1:?usage: run.sh BUILD_DIR}
unset PYTHONDONTWRITEBYTECODE # An installed package has its bytecode.
PYTHONPATH=$build/python "${PYTHON:-python3}" "$(dirname "$0")/start_up.py"
