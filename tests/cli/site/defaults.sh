#!/bin/bash
# defaults.sh CUDA-STAND-IN-FOLDER: the site's file, RANKFIT_OPTIONS and RANKFIT_OFF in the commands.
# shellcheck source=tests/cli/site/lib.sh
source "$RANKFIT_SOURCE/tests/cli/site/lib.sh"
need_two_cores

frontier=(--topology preset:frontier --format json)
first_cpus() { rankfit plan "${frontier[@]}" "$@" | jq -c '.ranks[0].cpus'; }
plain=$(first_cpus)
reserved=$(first_cpus --reserve 0,8,16,24,32,40,48,56 --no-smt)

echo "The manual's file is found in the installation, and each later source overrides it"
sed -n '/^    schema: 1/,/^$/s/^    //p' "$RANKFIT_SOURCE/docs/sites.md" >"$site_file"
echo nid0042 >hosts
expect_equal "$(first_cpus --hostfile hosts)" "$reserved"
expect_equal "$(first_cpus)" "$plain"
expect_equal "$(RANKFIT_CONFIG='' first_cpus --hostfile hosts)" "$plain"
expect_equal "$(RANKFIT_OPTIONS='--reserve= --no-smt=false' first_cpus --hostfile hosts)" "$plain"
expect_equal "$(first_cpus --hostfile hosts --reserve '' --no-smt=false)" "$plain"
export RANKFIT_OPTIONS="--cores-per-rank 3 --cores-per-rank '2' --mem local"
expect_equal "$(first_cpus --hostfile hosts)" "[49,50]"
expect_equal "$(first_cpus --hostfile hosts --cores-per-rank 4 --cores-per-rank 1)" "[49]"
unset RANKFIT_OPTIONS
echo login1 >>hosts
expect_exit 0 "but login1 has others" rankfit plan "${frontier[@]}" --hostfile hosts

echo "The manual's recipe gives each of eight ranks two priority cores beside its GPU"
# shellcheck disable=SC2016 # these are Markdown's fences
sed -n '/^```yaml/,/^```$/{/```/!p}' "$RANKFIT_SOURCE/docs/sites.md" >"$site_file"
echo b300-7 >hosts
# The DGX H100 has the same devices, and the B300 has 64 cores a socket.
rankfit topo --topology preset:dgx-h100 --format json | jq '
  def socket($s): [range(64 * $s; 64 * $s + 64), range(128 + 64 * $s; 192 + 64 * $s)];
  .cores = 128 | .cpus = [range(256)] | .allowed = .cpus | .core_cpus = [range(128) | [., . + 128]]
  | .package_cpus = [socket(0, 1)] | .numa[] |= (.cpus = socket(.id)) | (.l1_cpus, .l2_cpus, .l3_cpus) = []
  | (.gpus[], .nics[]) |= (.location.near_cpus = socket(.numa))' >b300.json
priority() { rankfit plan --topology b300.json --hostfile hosts --format json "$@" | jq -c "$ranks"; }
ranks='[.ranks[] | select(.gpus[0].distance == "local") | .cpus | map(select(. < 128))]'
expect_equal "$(priority)" "[[0,1],[2,3],[32,33],[34,35],[64,65],[66,67],[96,97],[98,99]]"
ranks='.ranks[0].cpus | length'
expect_equal "$(priority --cpus all)" 32

echo "show does not send ranks onto reserved cores"
echo 'defaults: {reserve: "0,8"}' >"$site_file"
echo '{"nodes": [{"topology": "preset:frontier", "ranks": 8}]}' >job.json
expect_exit 0 "--reserve 0,8" rankfit show --scenario job.json

echo "simulate takes the defaults that place() takes"
gpu_counts() { rankfit simulate job.json --format json "$@" | jq -c '[.ranks[].gpus | length] | unique'; }
expect_equal "$(RANKFIT_OPTIONS='--gpus-per-rank 2' gpu_counts)" "[2]"
expect_equal "$(RANKFIT_OPTIONS='--gpus-per-rank 2' gpu_counts --gpus-per-rank 1)" "[1]"

echo "show's own options override those that run left, even with the built-in value"
nic_counts() {
  RANKFIT_TOPOLOGY=preset:juwels-booster RANKFIT_PLACEMENT=nics-per-rank=2 STAND_IN_GPUS=0000:03:00.0 \
    rankfit show --format json "$@" | jq '.ranks[0].nics | length'
}
expect_equal "$(nic_counts) $(nic_counts --nics-per-rank 1)" "2 1"

echo "A default that cannot apply is dropped with a note, and the others stay"
first=$(awk '/^Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status)
printf 'defaults:\n  reserve: %s\n  omp-threads: 3\n' "$first" >"$site_file"
output=$(rankfit run --report --gpus-per-rank 0 -- ./app printenv OMP_NUM_THREADS 2>&1)
expect_in "$output" "From $site_file:2: --reserve $first"
expect_in "$output" "From the command line: --gpus-per-rank 0"
expect_equal "$(tail -1 <<<"$output")" 3
expect_equal "$(OMP_NUM_THREADS=1 rankfit run --quiet -- printenv OMP_NUM_THREADS)" 1
expect_equal "$(rankfit run --quiet -- ./app | cut -d' ' -f2 | grep -cE "^$first(\$|[-,])")" 0
for command in "taskset -c $first rankfit run" "rankfit run --keep-cpus" "taskset -c $first rankfit run --farm 1"; do
  output=$(RANKFIT_FARM_DIR=$work $command -- printenv OMP_NUM_THREADS 2>&1) || fail "$output"
  expect_in "$output" "--reserve $first from $site_file:2 is left out"
  expect_equal "$(tail -1 <<<"$output")" 3
done
echo 'defaults: {reserve: 60000}' >"$site_file"
expect_exit 0 "the machine has no CPU 60000" rankfit plan
expect_exit 0 default-dropped rankfit show
expect_exit 2 "the machine has no CPU 60000" rankfit plan --reserve 60000

echo "A job keeps the default that it needs when another is dropped"
expect_exit 0 "--reserve 60000 from RANKFIT_OPTIONS is left out" env RANKFIT_CONFIG= \
  RANKFIT_OPTIONS='--oversubscribe --reserve 60000' rankfit plan "${frontier[@]}" -n 200

echo "A blank file has no defaults"
echo >"$site_file"
expect_equal "$(first_cpus)" "$plain"

echo "Coupled plans and orders take the defaults too"
echo 'defaults: {reserve: "0,8", gpus-per-rank: 2}' >"$site_file"
expect_equal "$(rankfit plan "${frontier[@]}" -n 2 : -n 1 --gpus-per-rank 1 : -n 1 |
  jq -c '[.ranks[].gpus | length]')" "[2,2,1,2]"
rankfile=(order --grid 8 --topology preset:frontier --gpus-per-rank 1 --format rankfile)
expect_equal "$(rankfit "${rankfile[@]}")" "$(RANKFIT_CONFIG='' rankfit "${rankfile[@]}" --reserve 0,8)"

echo "A default timeout does not end a task that waits for a slot"
echo 'defaults: {timeout: 1}' >"$site_file"
printf '2\n2\n' | RANKFIT_FARM_DIR=$work xargs -P 2 -n 1 rankfit run --quiet --farm 1 -- sleep

echo "A default can be cancelled"
echo 'defaults: {mem: interleave, nics: cxi0}' >"$site_file"
expect_equal "$(RANKFIT_OPTIONS=--mem= rankfit plan "${frontier[@]}" --nics '' |
  jq '[.ranks[].nics[0].name] | unique | length')" 4

echo "Mistakes are errors, unless rankfit is switched off"
printf 'defaults:\n  reserved: 0\n' >"$site_file"
expect_exit 2 "$site_file:2: there is no option 'reserved'; did you mean 'reserve'?" rankfit plan
expect_exit 2 "did you mean 'reserve'?" rankfit show
expect_exit 125 "did you mean 'reserve'?" rankfit run -- true
expect_exit 0 "starting 'true' unplaced" rankfit run --best-effort -- true
expect_equal "$(env -i RANKFIT_OFF=1 "$prefix/bin/rankfit" run -- /usr/bin/env)" RANKFIT_OFF=1
expect_equal "$(RANKFIT_OFF=1 rankfit run --cpus "$first" -- ./app)" "$(./app)"
expect_exit 125 "did you mean" env RANKFIT_OFF=0 rankfit run -- true
expect_exit 2 "absent.yaml: cannot open" env RANKFIT_CONFIG=absent.yaml rankfit plan
expect_exit 2 "RANKFIT_OPTIONS: there is no option 'nosmt'; did you mean" \
  env RANKFIT_CONFIG=/dev/null RANKFIT_OPTIONS=--nosmt rankfit plan
