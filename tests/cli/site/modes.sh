#!/bin/bash
# modes.sh CUDA-STAND-IN-FOLDER: the modes and the log of the site's prolog, and what srun was told,
# beside the rig's Slurm of two nodes.
# shellcheck source=tests/cli/site/lib.sh
source "$RANKFIT_SOURCE/tests/cli/site/lib.sh"
need_two_cores
step=(srun --quiet -N 1 -n 2 --gpus-per-node=4)
gpus() { "$@" ./app | sort | cut -d' ' -f3 | xargs; }
log=$work/prolog.log
: >"$log"
# logged COMMAND...: the one line that its step leaves, without the time.
logged() {
  : >"$log"
  "$@" >output
  await has_lines 1 "$log"
  expect_equal "$(wc -l <"$log")" 1
  cut -d' ' -f2- "$log"
}
untouched=$(gpus "${step[@]}")
switch_prolog_on site-prolog

echo "The manual's file takes a site from observing to the safe mode, a partition at a time"
sed -n '/^    defaults: {prolog: observe/,/^$/s/^    //p' "$RANKFIT_SOURCE/docs/sites.md" |
  sed "s|/var/log/rankfit.log|$log|" >"$site_file"
line=$(logged "${step[@]}" ./app)
expect_in "$line" "user=root mode=observe safe_local="
expect_in "$line" 'full="placed 0:'
expect_equal "$(cut -d' ' -f3 output | xargs)" "$untouched"
sed -i 's/partition: [a-z]*/partition: test/' "$site_file"
expect_in "$(logged "${step[@]}" ./app)" "mode=safe safe_local="
expect_equal "$(cut -d' ' -f3 output | xargs)" "$untouched"

echo "A user chooses another mode, and can ask for the line"
expect_equal "$(RANKFIT_OPTIONS='--prolog full' gpus "${step[@]}")" "0 1"
expect_in "$(RANKFIT_OPTIONS=--report "${step[@]}" true)" "mode=safe safe_local="

echo "The log says why nothing changed, and users' text stays text"
expect_in "$(logged "${step[@]}" --mem-bind=local true)" 'unchanged="it has its own --mem-bind"'
expect_in "$(RANKFIT_OFF=1 logged "${step[@]}" true)" 'unchanged="RANKFIT_OFF is set"'
line=$(RANKFIT_OPTIONS=$'--mem="x\\ user=me\nstep=9"' logged "${step[@]}" true)
expect_in "$line" 'x\ user=me\x0astep=9'
expect_equal "$(<output)" ""
expect_in "$(RANKFIT_OPTIONS="--log $work/mine" logged "${step[@]}" true)" "only the site's file can set log"

echo "Neither a log that takes nothing nor a broken installation shows in a job, unless asked"
rm "$log"
mkfifo "$log"
expect_equal "$(gpus "${step[@]}")" "$untouched"
echo 'defaults: {prolog: [' >"$site_file"
expect_equal "$(gpus "${step[@]}")" "$untouched"
expect_in "$(RANKFIT_OPTIONS=--report "${step[@]}" true)" "$site_file"
mv "$prefix/bin/rankfit" "$prefix/bin/moved"
expect_equal "$(gpus "${step[@]}")" "$untouched"
mv "$prefix/bin/moved" "$prefix/bin/rankfit"

echo "run and the full mode keep the GPUs that a task asked Slurm for"
echo 'defaults: {prolog: full, gpus-per-rank: 1}' >"$site_file"
per_task=(srun --quiet -N 1 -n 2 --gpus-per-task=2)
expect_equal "$(gpus "${per_task[@]}")" "0,1 2,3"
expect_equal "$(gpus "${per_task[@]}" rankfit run --)" "0,1 2,3"
expect_equal "$(gpus "${per_task[@]}" rankfit run --gpus-per-rank 1 --)" "0 2"
expect_equal "$(gpus "${step[@]}" rankfit run --expose keep --)" "$untouched"

echo "A heterogeneous job whose first component is on the later node"
jobs=(srun --quiet -w node1 -n 1 --gpus-per-node=4 "$work/task" : -w node0 -n 2 --gpus-per-node=4 "$work/task")
printf '#!/bin/sh\nexec ./app\n' >task
chmod +x task
expect_equal "$("${jobs[@]}" | grep -v rankfit: | sort | cut -d' ' -f1,3 | xargs)" "0 0 1 0 2 1"
printf '#!/bin/sh\nexec rankfit run --quiet --timeout 20 -- ./app\n' >task
expect_equal "$(RANKFIT_OPTIONS='--prolog observe' "${jobs[@]}" | sort | cut -d' ' -f1,3 | xargs)" "0 0 1 0 2 1"
