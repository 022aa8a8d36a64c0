#!/bin/bash
# nvml_toolkit.sh COMPILER: rankfit's declarations against the real nvml.h, and the toolkit's stub.
# shellcheck source=tests/support/lib.sh
source "$RANKFIT_SOURCE/tests/support/lib.sh"
# shellcheck source=tools/conda.sh
source "$RANKFIT_SOURCE/tools/conda.sh"
prefix=$(conda_environment nvml) || exit
toolkit=("$prefix"/targets/*)

"$1" -std=c++20 -fsyntax-only -isystem "${toolkit[0]}/include" -I "$RANKFIT_SOURCE" \
  -I "$RANKFIT_SOURCE/base/include" -I "$RANKFIT_SOURCE/topology/include" \
  "$RANKFIT_SOURCE/tests/backends/topology_source/nvml_header.cpp"

# The stub would print its warning into the JSON.
cd "$work"
cp "${toolkit[0]}/lib/stubs/libnvidia-ml.so" libnvidia-ml.so.1
echo '<system><cpu numaid="0"><pci busid="00f0:01:00.0" class="0x030200"/>
  <pci busid="00f0:02:00.0" class="0x030200"/></cpu></system>' >hints.xml
RANKFIT_TOPOLOGY=hints.xml LD_LIBRARY_PATH=$work "$RANKFIT" topo --format json >topo.json
expect_in "$(jq -c .notes topo.json)" "is the CUDA toolkit's stub"
