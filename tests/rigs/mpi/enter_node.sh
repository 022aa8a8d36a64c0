#!/bin/bash
# enter_node.sh HOST WORD...: what rsh would do, but on this machine under that host name.
# shellcheck disable=SC2016
exec unshare --uts bash -c 'hostname "$0" && eval "$*"' "$@"
