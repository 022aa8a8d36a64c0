#!/bin/bash
# shellcheck source=tests/cli/show/lib.sh
source "$RANKFIT_SOURCE/tests/cli/show/lib.sh"
cd "$work"

# Frontier's published binding, as the ranks of a scenario.
good=$("$RANKFIT" plan --topology preset:frontier --format json |
  jq -c '[.ranks[] | {cpus, gpus: [.gpus[].id]}]')
# The same CPUs, with the GPUs handed out in reverse.
bad=$(jq -c '[., reverse] | transpose | map({cpus: .[0].cpus, gpus: .[1].gpus})' <<<"$good")
node() { echo "{\"topology\": \"preset:frontier\", \"count\": $1, \"ranks\": $2}"; }

echo "{\"nodes\": [$(node 4711 "$good"), $(node 1 "$bad"), $(node 4696 "$good")]}" >huge.json
table=$("$RANKFIT" show --scenario huge.json)
(($(wc -l <<<"$table") < 100)) || fail "the table has $(wc -l <<<"$table") lines"
(($(wc -L <<<"$table") <= 100)) || fail "the table is $(wc -L <<<"$table") columns wide"
expect_in "$table" "node[0-4710,4712-9407]: 9407 nodes alike"
expect_in "$table" "node4711: 8 ranks"
expect_in "$table" "warning gpu-remote, ranks 37688-37695"
expect_in "$table" "(node4711)"
expect_in "$table" "75256 of 75264 ranks are local to their GPU; 75264 can be."
expect_in "$table" "mpirun -n 75264 --map-by ppr:8:node --bind-to none rankfit run --cpus all"
expect_exit 1 gpu-remote "$RANKFIT" show --scenario huge.json --check

echo "{\"nodes\": [$(node 3 "$good")]}" >good.json
expect_exit 0 "No warnings." "$RANKFIT" show --scenario good.json --check
expect_equal "$("$RANKFIT" show --scenario good.json | grep -c ^RANK)" 1
expect_equal "$("$RANKFIT" show --scenario good.json --all | grep -c ^RANK)" 3
expect_equal "$("$RANKFIT" show --scenario good.json --format json |
  jq -c '[.schema, .totals.ranks, .ranks[9].host, .ranks[9].local_rank, .remedy]')" \
  '[1,24,"node1",1,null]'

echo "{\"nodes\": [$(node 1 8)]}" >unbound.json
table=$("$RANKFIT" show --scenario unbound.json)
expect_in "$table" '"local rank modulo GPUs"'
expect_in "$table" "Visible to ranks 0-7, as ordinal=id(NUMA node): 0=0000:c1:00.0(3)"
[[ $table != *THREAD* && $table != *MEMORY* && $table != *$'\e'* ]] || fail "$table"

on_terminal() { script -qec "$* $(printf %q "$RANKFIT") show --scenario unbound.json" /dev/null; }
expect_in "$(on_terminal env -u NO_COLOR)" $'\e['
[[ $(on_terminal env NO_COLOR=1) != *$'\e'* ]] || fail "there is colour under NO_COLOR"

expect_exit 2 "absent.json" "$RANKFIT" show --scenario absent.json
