#!/bin/bash
# files.sh FOLDER: a released version's input files still open, and each of its commands still prints
# every JSON field with the value that it had. A line of commands.txt has the name of the output,
# any variables, and the arguments.
# shellcheck source=tests/support/lib.sh
source "$RANKFIT_SOURCE/tests/support/lib.sh"
unset RANKFIT_TOPOLOGY RANKFIT_OPTIONS
export RANKFIT_CONFIG=
cd "$work"
cp -r "$1/." .
tar -xzf capture.tar.gz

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
  first=1
  while [[ ${words[first]} == *=* ]]; do ((++first)); done
  env "${words[@]:1:first-1}" "$RANKFIT" "${words[@]:first}" --format json >new.json
  expect_equal "${words[0]}: $(jq -c --slurpfile old "$1/outputs/${words[0]}.json" "$changes" new.json)" \
    "${words[0]}: []"
done <"$1/commands.txt"
