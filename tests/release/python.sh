#!/bin/bash
# python.sh FOLDER: the examples of a released version's manual run on today's Python package.
# shellcheck source=tests/support/lib.sh
source "$RANKFIT_SOURCE/tests/support/lib.sh"
# shellcheck source=tools/conda.sh
source "$RANKFIT_SOURCE/tools/conda.sh"
[[ $CXXFLAGS != *sanitize* ]] || skip "Python cannot load a library that is built with AddressSanitizer"
(($(lscpu -p=core | grep -v '^#' | sort -u | wc -l) >= 2)) || skip "the examples need two cores"
tools=$(conda_environment python-tools) || exit
export PATH=$tools/bin:$PATH PYTHONPATH=$BUILD/python PYTHONDONTWRITEBYTECODE=1 RANKFIT_CONFIG=
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
cd "$1"

python -m doctest sessions.txt

export LD_LIBRARY_PATH=$DRIVER RANKFIT_TOPOLOGY=preset:juwels-booster
export STAND_IN_GPUS=0000:03:00.0,0000:44:00.0
expect_equal "$(python pool.py)" "rank 0 used the GPUs [0]
rank 1 used the GPUs [1]"
expect_equal "$(python children.py | sed 's/ has CPUs .* and / /' | sort)" "rank 0 GPU 0
rank 1 GPU 1"
expect_exit 0 "GPU 0000:03:00.0 (ordinal 0" python worker.py
expect_exit 0 "GPU 0000:44:00.0 (ordinal 1" mpirun -n 2 --bind-to none python halo.py
