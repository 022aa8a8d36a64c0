#!/bin/bash
# Each limit is refused by name within 1 GiB of memory.
# shellcheck source=tests/support/lib.sh
source "$RANKFIT_SOURCE/tests/support/lib.sh"
cd "$work"
ulimit -v $((1024 * 1024))

plan=("$RANKFIT" plan --topology preset:frontier)
expect_exit 2 "limit of 65536" "${plan[@]}" --cpus 0-4000000000
expect_exit 2 "limit of 4194304" "${plan[@]}" -n 4194305
expect_exit 2 "limit of 4194304" "${plan[@]}" --nodes 4000000
expect_exit 2 "limit of 4194304" "${plan[@]}" --nodes 100000 --map-by ppr:1:core
expect_exit 2 "limit of 64 MiB" "${plan[@]}" --hostfile /dev/zero
expect_exit 2 "limit of 64 MiB" "$RANKFIT" simulate /dev/zero

printf '[%.0s' {1..257} >deep.json
expect_exit 2 "limit of 256 levels" "$RANKFIT" simulate deep.json
echo '{"nodes": [{"topology": "preset:frontier", "count": 4000000, "ranks": 4000000}]}' >vast.json
expect_exit 2 "limit of 4194304" "$RANKFIT" simulate vast.json
echo '{"nodes": [{"topology": "preset:frontier", "ranks": 4000000},
                 {"topology": "preset:frontier", "ranks": 4000000}]}' >vast.json
expect_exit 2 "limit of 4194304" "$RANKFIT" simulate vast.json
