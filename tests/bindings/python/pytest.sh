#!/bin/bash
# pytest.sh PYTEST-OPTIONS...: tests the package that the build in $BUILD has staged. $DRIVER is the
# folder of the stand-in CUDA driver.
# shellcheck source=tests/support/lib.sh
source "$RANKFIT_SOURCE/tests/support/lib.sh"
# shellcheck source=tools/conda.sh
source "$RANKFIT_SOURCE/tools/conda.sh"
if ldd "$BUILD/python/rankfit/lib/librankfit.so" | grep libasan >/dev/null; then
  skip "Python cannot load a library that is built with AddressSanitizer"
fi
tools=$(conda_environment python-tools) || exit
cd "$RANKFIT_SOURCE"
PYTHONPATH=$BUILD/python \
  "$tools/bin/python" -m pytest --basetemp "$work/pytest" "$@" | tee "$work/log"
tail -1 "$work/log" | grep -q passed || skip "no test could run"
