#!/bin/bash
# harm.sh BUILD-FOLDER: the corpus's judge holds an installation's site-prolog to its promise.
# shellcheck source=tests/support/lib.sh
source "$RANKFIT_SOURCE/tests/support/lib.sh"
need_corpus
[[ $EUID == 0 && $(uname -m) == x86_64 ]] || skip "the judge needs root on x86-64"
PATH=$PATH:/usr/sbin hash qemu-system-x86_64 cpio slurmctld munged || skip "the judge needs QEMU and Slurm"

cmake --install "$1" --prefix "$work/prefix" --strip >/dev/null
python3 "$RANKFIT_CORPUS/check/harm" "$work/prefix"
