# shellcheck shell=bash
# Bash completion for rankfit. It reads the command's own help, so it knows what that knows.
_rankfit() {
  local program=${COMP_WORDS[0]} typed=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]}
  local words=
  if ((COMP_CWORD == 1)); then
    words=$("$program" --help | sed -nE 's/^  ([a-z]+) .*/\1/p')
  elif [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " == *" -- "* ]]; then
    : # the program and its arguments: left to the shell
  elif [[ $typed == -* ]]; then
    words=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -nE 's/^ {2,12}(-., *)?(--[a-z-]+).*/\2/p')
  elif [[ $before =~ ^--[a-z-]+$ ]]; then
    words=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null |
      sed -nE "s/^ {2,12}(-., *)?$before ([A-Za-z]+(\|[A-Za-z]+)+).*/\2/p" | tr '|' '\n' | sed '/[A-Z]/d')
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$typed")
}
complete -o default -F _rankfit rankfit
