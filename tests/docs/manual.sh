#!/bin/bash
# In the manual, each "$ rankfit ..." prints what is shown under it, and each link leads somewhere.
# shellcheck source=tests/support/lib.sh
source "$RANKFIT_SOURCE/tests/support/lib.sh"
cd "$RANKFIT_SOURCE"

checked=0
for page in README.md docs/*.md; do
  while IFS= read -r line; do
    [[ $line == '$ rankfit '* ]] || continue
    shown=
    while IFS= read -r next && [[ $next != '```' ]]; do shown+=$next$'\n'; done
    read -ra words <<<"${line#\$ rankfit }"
    expect_equal "$("$RANKFIT" "${words[@]}")" "${shown%$'\n'}"
    checked=$((checked + 1))
  done <"$page"

  while IFS='#' read -r file anchor; do
    target=$page
    [[ -z $file ]] || target=$(dirname "$page")/$file
    [[ -e $target ]] || fail "$page links to $file"
    [[ -z $anchor ]] || sed -n 's/^#\+ //p' "$target" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-' |
      grep -xF -- "$anchor" >/dev/null || fail "$page links to $file#$anchor"
  done < <(grep -oP '\]\(\K(?!https?:)[^)]+' "$page")
done
((checked > 0)) || fail "no command was found"

expect_equal "$("$RANKFIT" plan --topology preset:frontier --reserve 0,8,16,24,32,40,48,56 --format svg)" \
  "$(<docs/frontier.svg)"
