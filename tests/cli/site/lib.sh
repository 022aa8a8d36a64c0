# shellcheck shell=bash
# Gives the tests an installation in $prefix, with rankfit on the PATH, and the program ./app. Their
# first argument is the folder of the stand-in CUDA driver.
# shellcheck source=tests/cli/show/lib.sh
source "$RANKFIT_SOURCE/tests/cli/show/lib.sh"
unset RANKFIT_CONFIG RANKFIT_OPTIONS RANKFIT_OFF
export LD_LIBRARY_PATH=$1 STAND_IN_GPUS=0000:43:00.0,0000:44:00.0,0000:83:00.0,0000:84:00.0

prefix=$work/prefix
site_file=$prefix/etc/rankfit.yaml
prolog=$prefix/libexec/rankfit/task-prolog
mkdir -p "$prefix"/{bin,etc,libexec/rankfit}
cp "$RANKFIT" "$prefix/bin"
cp "$(dirname "$RANKFIT")"/cli/{site,task}-prolog "${prolog%/*}"
: >"$site_file"
PATH=$prefix/bin:$PATH
cd "$work" || exit

# It prints its rank, its CPUs and its visible GPUs, then runs its arguments.
cat >app <<'SCRIPT'
#!/bin/sh
while read -r key cpus; do [ "$key" != Cpus_allowed_list: ] || break; done </proc/$$/status
echo "${SLURM_PROCID:-0} $cpus ${CUDA_VISIBLE_DEVICES-all}"
exec "$@"
SCRIPT
chmod +x app

# planned OPTIONS...: what ./app prints for each rank that lands as rankfit plan says.
planned() {
  rankfit plan "$@" | awk '$1 ~ /^[0-9]+$/ { print $1, $2, $5 }'
}

# documented PAGE WORDS: the first indented line of docs/PAGE that has WORDS.
documented() {
  sed -n 's/^    //p' "$RANKFIT_SOURCE/docs/$1" | grep -F -m 1 -- "$2" ||
    fail "docs/$1 has no line with '$2'"
}

# switch_prolog_on SCRIPT: does what the manual tells the administrator to do.
switch_prolog_on() {
  documented sites.md TaskProlog= | sed "s|/opt/rankfit|$prefix|; s|site-prolog|$1|" >>"$SLURM_CONF"
  scontrol reconfigure
}

# show_driver_files: in the guest, the files of NVIDIA's driver list the four GPUs.
show_driver_files() {
  local address minor=0
  mount -t tmpfs driver /proc/driver
  for address in ${STAND_IN_GPUS//,/ }; do
    mkdir -p "/proc/driver/nvidia/gpus/$address"
    printf 'Model: A100\nGPU UUID: GPU-%s\nDevice Minor: %s\n' "$minor" "$minor" \
      >"/proc/driver/nvidia/gpus/$address/information"
    mknod "/dev/nvidia$minor" c 1 3
    minor=$((minor + 1))
  done
}

# await COMMAND...
await() {
  local deadline=$((SECONDS + 120))
  until "$@"; do
    ((SECONDS < deadline)) || fail "waited in vain for $*"
    sleep 0.2
  done
}

has_lines() { (($(wc -l <"$2") >= $1)); }

# A command that lasts until the test makes the file "released", or removes its folder.
# shellcheck disable=SC2034
until_released=(sh -c 'while [ -e app ] && [ ! -e released ]; do sleep 2; done')
