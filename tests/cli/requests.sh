#!/bin/bash
# Ranks with requests of their own, options as people type them, and an audit that knows both.
# shellcheck source=tests/support/lib.sh
source "$RANKFIT_SOURCE/tests/support/lib.sh"
cd "$work"

plan() { "$RANKFIT" plan --topology preset:juwels-booster --format json "$@"; }
expect_equal "$(plan --gpus 0,GPU3)" "$(plan --gpus 0000:03:00.0,0000:c4:00.0)"
expect_equal "$(plan --cpus 0XFFF000)" "$(plan --cpus 12-23)"
expect_equal "$(plan --cpus 0-11:2,18-20)" "$(plan --cpus 0,2,4,6,8,10,18-20)"
expect_equal "$(plan --nics mlx5_0:1)" "$(plan --nics mlx5_0)"
expect_equal "$(plan --nics ib2 | jq -r '.ranks[0].nics[0].name')" ib2
expect_exit 2 "there is no GPU 4; the machine has 4 GPUs" plan --gpus 4
expect_exit 2 "give one mask without commas" plan --cpus 0xff,0xff00
expect_exit 2 "no NIC 'mlx5_0:2'" plan --nics mlx5_0:2
expect_equal "$(plan | jq -c '.findings[0].advice')" '[{"option":"cores-per-rank","value":"12"}]'

cat >coupled.json <<'JSON'
{"nodes": [{"topology": "preset:juwels-booster",
            "ranks": [{}, {"gpus_per_rank": 2, "nics_per_rank": "all"},
                      {"gpus_per_rank": 0, "cores_per_rank": 1, "nics_per_rank": 0}]}]}
JSON
expect_equal "$("$RANKFIT" simulate coupled.json --divide --no-smt --format json |
  jq -c '[.ranks[] | [.cpus, .gpus, .nics | length]]')" '[[6,1,1],[12,2,4],[1,0,0]]'
sed 's/"cores_per_rank": 1/"cores_per_rank": 0/' coupled.json >bad.json
expect_exit 2 "ranks[2]: cores_per_rank: '0' is not a whole number from 1" "$RANKFIT" simulate bad.json

# The plan that rankfit advises passes its audit once that knows the option.
plan --cores-per-rank 12 |
  jq '{nodes: [{topology: "preset:juwels-booster", ranks: [.ranks[] | {cpus, gpus: [.gpus[].id]}]}]}' >wide.json
expect_exit 0 "No warnings." "$RANKFIT" show --scenario wide.json --check --cores-per-rank 12
expect_exit 1 "warning spans-numa" "$RANKFIT" show --scenario wide.json --check

# The suggested line keeps the job's options, and ranks that ask for different things keep theirs.
echo '{"nodes": [{"topology": "preset:juwels-booster", "ranks": 4}]}' >unbound.json
expect_exit 0 "rankfit run --cpus all --reserve 0,6 --no-smt -- PROGRAM" \
  "$RANKFIT" show --scenario unbound.json --reserve 0,6 --no-smt
expect_equal "$("$RANKFIT" show --scenario coupled.json --format json | jq -c '.remedy, .run_options[2]')" \
  'null
{"ranks":[2],"options":["--cpus all","--cores-per-rank 1","--gpus-per-rank 0","--nics-per-rank 0"]}'
