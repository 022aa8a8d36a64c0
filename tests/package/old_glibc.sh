#!/bin/bash
# old_glibc.sh DIST: the portable command and wheel work in a root whose only C library is conda-forge's
# glibc 2.28. Their helper programs then start under its loader too.
# shellcheck source=tests/support/lib.sh
source "$RANKFIT_SOURCE/tests/support/lib.sh"
# shellcheck source=tools/conda.sh
source "$RANKFIT_SOURCE/tools/conda.sh"
tools=$(conda_environment portable)
python=$(conda_environment python-oldest)/bin/python
sysroot=$tools/$(uname -m)-conda-linux-gnu/sysroot
wheel=$(ls "$1"/rankfit_hpc-*.whl)

expect_in "$wheel" "-py3-none-manylinux_2_28_$(uname -m).whl"
expect_in "$("$tools/bin/auditwheel" show "$wheel" | xargs)" "consistent with the following platform tag: manylinux_2_"
root=$work/root
mkdir -p "$root"/{proc,sys,dev,tmp,usr} "$root$conda_cache"
cp -a "$sysroot"/{lib,lib64} "$root"
cp -a "$sysroot/usr/lib64" "$root/usr"
cp "$1/rankfit" "$root"
"$python" -m pip install --quiet --disable-pip-version-check --root-user-action ignore --no-index \
  --target "$root/site" "$wheel"
expect_in "$(cat "$root"/site/rankfit_hpc-*.dist-info/licenses/NOTICES.txt)" "== libyaml-cpp-dev"

# inside COMMAND...
inside() {
  # shellcheck disable=SC2016
  PYTHONPATH=/site unshare --map-root-user --mount sh -ec '
    root=$1
    for shared in /proc /sys /dev "$2"; do mount --rbind "$shared" "$root$shared"; done
    shift 2
    exec /usr/sbin/chroot "$root" "$@"' sh "$root" "$conda_cache" "$@"
}
expect_equal "$(inside "$python" -c 'import os; print(os.confstr("CS_GNU_LIBC_VERSION"))')" "glibc 2.28"

for line in "plan --topology preset:frontier --format json" "order --grid 12x11x10 --ranks-per-node 24 --format json"; do
  read -ra words <<<"$line"
  expect_equal "$(inside /rankfit "${words[@]}")" "$("$RANKFIT" "${words[@]}")"
done
expect_equal "$(inside /rankfit run -- "$python" -c 'import os; print(os.environ["RANKFIT_CPUS"])')" \
  "$("$RANKFIT" run -- printenv RANKFIT_CPUS)"
expect_in "$(inside /site/bin/rankfit show)" "1 rank on 1 node"
expect_equal "$(inside "$python" -c '
import rankfit
me = rankfit.place(cpus="divide")
me.apply()
print(me.cores > 0, len(rankfit.plan(topology="preset:frontier")))')" "True 8"
