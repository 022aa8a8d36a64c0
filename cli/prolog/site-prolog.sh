#!/bin/sh
# For Slurm's TaskProlog=. Slurm ends a task whose prolog fails, and obeys what the prolog writes to
# either stream, so only the output of a run that succeeded is passed on. A failure is for the site.
script=$(command -p readlink -f "$0" 2>/dev/null)
if lines=$("${script%/*}/@helpers_to_command@" prolog --default-mode safe 2>/dev/null); then
  printf '%s\n' "$lines"
else
  command -p logger -t rankfit "step=$SLURM_JOB_ID.$SLURM_STEP_ID unchanged=\"rankfit prolog ended with status $?\"" \
    </dev/null >/dev/null 2>&1 &
fi
exit 0
