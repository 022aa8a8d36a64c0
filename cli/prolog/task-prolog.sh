#!/bin/sh
# For Slurm's TaskProlog= or srun --task-prolog. Slurm ends a task whose prolog fails, and obeys
# what the prolog writes to either stream, so only the output of a run that succeeded is passed on.
script=$(command -p readlink -f "$0" 2>/dev/null)
if lines=$("${script%/*}/@helpers_to_command@" prolog 2>/dev/null); then
  printf '%s\n' "$lines"
else
  echo "print rankfit: warning: starting unplaced: rankfit prolog ended with status $?"
fi
exit 0
