#!/bin/bash
# all_nodes.sh CUDA-STAND-IN-FOLDER: the manual's line audits every node of a job from outside it.
# shellcheck source=tests/cli/site/lib.sh
source "$RANKFIT_SOURCE/tests/cli/site/lib.sh"
need_two_cores

: >running
srun -N 2 -n 4 ./app "${until_released[@]}" >running &
await has_lines 4 running
job=$(squeue --noheader --format=%i)
reports=$(bash -c "$(documented show.md "srun --overlap" | sed "s/4711/$job/g")")
touch released
wait
expect_equal "$(grep -c "2 ranks on 1 node.*The job's other nodes have 2 more" <<<"$reports")" 2
