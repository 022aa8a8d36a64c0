#!/bin/bash
# The simulate command, and scenarios good and bad.
# shellcheck source=tests/support/lib.sh
source "$RANKFIT_SOURCE/tests/support/lib.sh"
cd "$work"

cat >clean.json <<'JSON'
{"nodes": [{"topology": "preset:frontier", "count": 2,
            "ranks": [{"cpus": "1-7", "gpus": ["0000:c1:00.0", "0000:d1:00.0"]}, {"cpus": "49"}]}]}
JSON
expect_equal "$("$RANKFIT" simulate clean.json --format json | jq -c '[.ranks[] | [.rank, .host, .gpus[0].id, .gpus[0].ordinal]]')" \
  '[[0,"node0","0000:d1:00.0",1],[1,"node0","0000:c1:00.0",0],[2,"node1","0000:d1:00.0",1],[3,"node1","0000:c1:00.0",0]]'
table=$("$RANKFIT" simulate clean.json)
expect_in "$table" "node[0-1]: 2 nodes alike"
expect_equal "$("$RANKFIT" simulate clean.json --seed 7 2>&1)" "$table"
expect_in "$("$RANKFIT" simulate clean.json --compare)" "4 of 4 ranks are local to their GPU. With \"local rank modulo GPUs\", 2 would be."
expect_in "$("$RANKFIT" simulate clean.json --cpus all --no-smt)" "48-63"

printf '\xef\xbb\xbf// typed\r\n%s\r\n' '{"nodes": [{"topology": "preset:frontier", "count": 2.0, /* two */
  "ranks": [{"cpus": [1, 2, "3 - 7"], "gpus": "C1:00.0, 00000000:D1:00.0"}, {"cpus": 49}]}]}' >typed.json
expect_equal "$("$RANKFIT" simulate typed.json)" "$table"

echo '{"nodes": [{"topology": "preset:frontier", "host": "no\u001b[2J\"<", "ranks": 1}]}' >odd.json
expect_in "$("$RANKFIT" simulate odd.json)" 'no\x1b[2J"<: 1 rank'
expect_in "$("$RANKFIT" simulate odd.json --format yaml)" 'host: "no\x1b[2J\"<"'
expect_equal "$("$RANKFIT" simulate odd.json --format json | jq -r '.ranks[0].host')" $'no\e[2J"<'

# refused CAUSE TEXT
refused() {
  printf '%s' "$2" >bad.json
  expect_exit 2 "$1" "$RANKFIT" simulate bad.json
  expect_exit 2 "bad.json: " "$RANKFIT" simulate bad.json
}
node() { echo "{\"nodes\": [{\"topology\": \"preset:frontier\", $1}]}"; }
expect_exit 2 "missing.json: cannot open the file: No such file" "$RANKFIT" simulate missing.json
refused "the file is empty" ""
refused "unexpected end of input" "$(head -c 43 clean.json)"
refused "this is not JSON" "<topology/>"
refused "this is not a scenario" "$("$RANKFIT" plan --topology preset:frontier --format json)"
refused "did you mean 'nodes'" '{"node": []}'
refused "did you mean 'count'" "$(node '"ranks": 1, "cuont": 2')"
refused "'ranks' comes twice" "$(node '"ranks": 1, "ranks": 2')"
refused "'ranks' is missing" "$(node '"count": 1')"
refused "1.5 is not a whole number" "$(node '"ranks": 1.5')"
refused "nodes[0]: ranks[1]: cpus: the machine has no CPU 128" "$(node '"ranks": [{}, {"cpus": "127-128"}]')"
refused "gpus: the machine has no GPU 0000:01:00.0" "$(node '"ranks": [{"gpus": ["01:00.0"]}]')"
refused "listed twice" "$(node '"ranks": [{"gpus": ["c1:00.0", "C1:00.0"]}]')"
refused "gone.xml" '{"nodes": [{"topology": "gone.xml", "ranks": 1}]}'

node '"ranks": [{}, {"gpus": []}]' >blind.json
expect_exit 0 "gpu-none, rank 1" "$RANKFIT" simulate blind.json
expect_exit 1 "rank 1: a GPU is required" "$RANKFIT" simulate blind.json --require-gpu
