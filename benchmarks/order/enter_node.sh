#!/bin/bash
# enter_node.sh HOST WORD...: what rsh would do, in that pretend node's network namespace.
exec ip netns exec "$1" "$(dirname "$0")/../../tests/rigs/mpi/enter_node.sh" "$@"
