#!/bin/bash
# loopback.sh COMMAND...
# Runs COMMAND, with ON_LOOPBACK set, in a network namespace that has only loopback. Launchers then
# reach nothing else, and their fixed ports are free. Where none can be made, the status is 77.
set -euo pipefail
PATH=$PATH:/usr/sbin
isolate=(unshare --net)
((EUID == 0)) || isolate+=(--map-root-user)
if ! "${isolate[@]}" ip link set lo up; then
  echo "skipped: the rig needs unshare, ip, and the right to make namespaces"
  exit 77
fi
export ON_LOOPBACK=1
# Without a second address, getaddrinfo finds none for a program that asks with AI_ADDRCONFIG.
exec "${isolate[@]}" sh -ec 'ip link set lo up; ip address add 127.0.0.2/8 dev lo; exec "$@"' - "$@"
