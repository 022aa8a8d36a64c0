#!/bin/bash
# suites_listed.sh PROGRAM SUITE,SUITE...: fails unless these are all the program's suites.
set -euo pipefail
diff <("$1" --list_content 2>&1 | sed -n 's/^\([A-Za-z0-9_]\{1,\}\).*/\1/p' | sort) \
  <(tr , '\n' <<<"$2" | sort)
