#!/bin/bash
# outside.sh BUSY-PROGRAM: `rankfit show --pid`, `--job` and `--node` on jobs that this script starts.
# shellcheck source=tests/cli/show/lib.sh
source "$RANKFIT_SOURCE/tests/cli/show/lib.sh"
hash mpiexec.mpich || skip "this test needs MPICH's launcher"
need_two_cores
cd "$work"
first=$(awk '/^Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status)

# Each rank is a script, which is unbound, around a program that is bound.
printf '#!/bin/bash\ntaskset -c %s %q 2 >>ready\nexit 0\n' "$first" "$1" >rank
printf '#!/bin/bash\nmpiexec.mpich -localhost 127.0.0.1 -n 2 bash rank\nexit 0\n' >job
: >ready
PBS_JOBID=$$.server bash job &
script=$!
trap 'xargs -r kill <ready; wait; rm -rf "$work"' EXIT
for _ in {1..300}; do
  (($(wc -l <ready) == 2)) || sleep 0.1
done

summary='[.launcher, ([.ranks[].process.pid] | sort), (.ranks | map(.cpus)),
  (.ranks | map(.process.threads | map(.busy))), ([.findings[] | select(.severity == "warning").code] | contains(["shared-core"]))]'
wanted="[\"Hydra\",[$(sort -n ready | paste -sd,)],[[$first],[$first]],[[false,false,true,true],[false,false,true,true]],true]"
for subject in "--pid=$script" "--pid=$(head -1 ready)" "--job=$$"; do
  expect_equal "$("$RANKFIT" show "$subject" --format json | jq -c "$summary")" "$wanted"
done
table=$("$RANKFIT" show --job "$$.server" --check) && fail "$table"
expect_in "$table" "threads-stacked, ranks 0-1"
expect_in "$table" "note cores-unused"
expect_in "$table" "2 ranks on 1 node, 4 busy threads"
expect_in "$table" "mpiexec -n 2 "
expect_equal "$(taskset -pc "$(head -1 ready)" | sed 's/.*: //')" "$first"

launch=$("$RANKFIT" show --node --format json | jq -c ".launches[] | select(.name | endswith(\"in job $$.server\"))")
expect_equal "$(jq -c "$summary" <<<"$launch")" "$wanted"

# A script's busy programs are its ranks, and the others are named.
printf '#!/bin/bash\nfor _ in 1 2; do taskset -c %s %q 1 >>ready & done\n%q 0 >>ready\n' "$first" "$1" "$1" >several
bash several &
for _ in {1..300}; do
  (($(wc -l <ready) == 5)) || sleep 0.1
done
table=$("$RANKFIT" show --pid $! --check) && fail "$table"
expect_in "$table" "warning shared-core, ranks 0-1"
expect_in "$table" "note other-program: busy_rank (pid "
expect_exit 1 "warning cores-unused" "$RANKFIT" show --pid "$(tail -1 ready)" --check --waste

expect_exit 2 "so give --pid, --job or --node" "$RANKFIT" show --waste
expect_exit 2 "--measure needs ranks of its own" "$RANKFIT" show --node --measure
expect_exit 2 "has no process on" "$RANKFIT" show --job "absent-$$"
expect_exit 2 "give only one of" "$RANKFIT" show --job 1 --pid "$script"
