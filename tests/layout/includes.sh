#!/bin/bash
# Each folder includes only the folders that docs/architecture.md allows it, backends/ holds only
# adapters, the folders of api/ have no cycle, and Slurm's variables are read in one place.
# shellcheck source=tests/support/lib.sh
source "$RANKFIT_SOURCE/tests/support/lib.sh"

declare -A may_use=(
  [base]="base"
  [topology]="base topology"
  [transport]="base transport"
  [core]="base topology transport core"
  [formats]="base topology transport core formats"
  [backends]="base topology transport core formats backends"
  [api]="base topology transport core formats backends api"
  [bindings]="base topology transport core formats backends api bindings"
  [cli]="base topology transport core formats backends api cli"
)
adapters='include(/rankfit)?|communicator(/(mpi|socket|folder|simulated))?|process(/fake)?'
adapters+='|recorder(/(mpi|preload))?'
adapters+='|device_source(/(cuda|hip|nvml|procfs|live|fake))?'
adapters+='|topology_source(/(sysfs|hwloc|nccl|nvml|preset|live|fake))?'
system_headers='<(unistd\.h|fcntl\.h|dlfcn\.h|sched\.h|sys/.*|filesystem|fstream|iostream|cstdio|mpi\.h|hwloc\.h)>'

# Prints each breach in the tree under the current folder.
breaches() {
  local -A folder_of
  local header file name used
  while read -r header; do
    folder_of[${header#*/include/}]=${header%%/*}
  done < <(find "${!may_use[@]}" -path '*/include/rankfit/*' -type f)

  while IFS=: read -r file name; do
    name=${name#*[<\"]}
    used=${folder_of[$name]:-${name%%/*}}
    [[ " ${may_use[${file%%/*}]} " == *" $used "* ]] || echo "$file includes $name"
  done < <(grep -rEo '^#include ("[^"]+|<rankfit/[^>]+)' "${!may_use[@]}")

  grep -rE --exclude-dir=posix "^#include ($system_headers|\"base/posix/)|getenv" \
    base topology transport core formats || true
  find backends -mindepth 1 -maxdepth 2 -type d | grep -vE "^backends/($adapters)$" || true
  grep -rE '^#include ("|<(boost|hwloc|cuda|hip|fmt|nlohmann))' --include='*.h' --include='*.hpp' \
    "${!may_use[@]}" | grep -E '^[^:]*/include/rankfit/' || true
  grep -rlE '"SLURMD?_[A-Z_]+"' "${!may_use[@]}" | grep -v '^core/launch/slurm' || true
  grep -rEo '^#include "api/[^"]+' api | sed -E 's|/[^/]*:#include "| |; s|/[^/]*$||' |
    tsort 2>&1 >/dev/null | grep -m 1 loop || true
}

expect_equal "$(cd "$RANKFIT_SOURCE" && breaches)" ""

# The check itself notices each kind of breach.
cd "$work"
mkdir -p "${!may_use[@]}" core/include/rankfit
echo '#include <boost/graph/graph_traits.hpp>' >core/include/rankfit/plan.hpp
echo '#include <rankfit/plan.hpp>' >topology/public.cpp
echo '#include "cli/command.hpp"' >backends/private.cpp
echo '#include <unistd.h>' >core/impure.cpp
echo '#include "base/posix/files.hpp"' >transport/impure.cpp
echo '#include "api/run.hpp"' >backends/entry_point.cpp
echo '#include "backends/process/ancestry.hpp"' >formats/impure.cpp
echo '#include "bindings/c/handle.hpp"' >api/binding.cpp
echo 'lookup(environment, "SLURM_JOB_ID");' >cli/slurm.cpp
mkdir api/one api/other
echo '#include "api/other/other.hpp"' >api/one/one.cpp
echo '#include "api/one/one.hpp"' >api/other/other.cpp
mkdir backends/scenario
expect_equal "$(breaches | wc -l)" 11
