#!/bin/bash
# files.sh FOLDER: a released version's scenario and capture still open, and each of its commands
# still prints every JSON field with the value that it had.
# shellcheck source=tests/support/lib.sh
source "$RANKFIT_SOURCE/tests/support/lib.sh"
unset RANKFIT_TOPOLOGY
cd "$work"
tar -xzf "$1/capture.tar.gz"
cp "$1/scenario.json" .

# Messages and the suggested line may be reworded, and fields and findings may be added.
# shellcheck disable=SC2016 # these are jq's variables
changes='
  def finding: [.code, .severity, .ranks];
  ($old[0] | del(.findings, .remedy)) as $fields | . as $new
  | [$fields | paths(type != "object" and type != "array" or length == 0)
     | select(. as $path | ($fields | getpath($path)) != ($new | getpath($path)))]
  + [$fields | paths(type == "array")
     | select(. as $path | ($fields | getpath($path) | length) != ($new | getpath($path) | length))]
  + ([$old[0].findings[]? | finding] - [.findings[]? | finding])
  + [$old[0] | keys[] | select(in($new) | not)]'
while read -ra words; do
  "$RANKFIT" "${words[@]:1}" --format json >new.json
  expect_equal "${words[0]}: $(jq -c --slurpfile old "$1/outputs/${words[0]}.json" "$changes" new.json)" \
    "${words[0]}: []"
done <"$1/commands.txt"
