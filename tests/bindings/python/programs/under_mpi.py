"""Uses every call that takes a communicator, and prints each rank's results."""

import json
import os
import signal
import sys
from typing import Any

from mpi4py import MPI

import rankfit


def failure_of(function: Any, *arguments: Any, **options: Any) -> object:
    try:
        return function(*arguments, **options)
    except rankfit.Error as error:
        return [error.kind, error.rank]
    except TypeError:
        return "TypeError"


def is_interrupted() -> bool:
    """Rank 0 waits for the others, which never come, until its Ctrl-C."""
    comm = world.Dup()
    if world.rank != 0:
        return False
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, 0.2)
    try:
        rankfit.place(comm)
    except KeyboardInterrupt:
        return True
    return False


world = MPI.COMM_WORLD
report: dict[str, object] = {"rank": world.rank}
report["failure"] = failure_of(rankfit.place, world, nics_per_rank="many" if world.rank == 1 else 1)
report["null"] = failure_of(rankfit.place, MPI.COMM_NULL)
me = rankfit.place(world, cpus="divide", oversubscribe=True)
report["placement"] = json.loads(me.to_json())
if "launched" in sys.argv:
    report["same_without_mpi"] = rankfit.place(cpus="divide").cpus == me.cpus
me.apply()
report["mask"] = sorted(os.sched_getaffinity(0))
report["audited"] = [rank.rank for rank in rankfit.audit(world).ranks]

report["bad_lists"] = [
    failure_of(rankfit.reorder, world, {"first" if world.rank == 1 else 0: 1}),
    failure_of(rankfit.cart_create, world, [world.size], [True] * (2 if world.rank == 1 else 1)),
]
renumbered = rankfit.reorder(world, {world.rank ^ 1: 1000, MPI.PROC_NULL: 1})
report["new_rank"] = renumbered.rank
cart = rankfit.cart_create(world, [world.size // 2, 2], [True, False], face_bytes=[1, 1000])
report["cart"] = [cart.rank, cart.dims, cart.periods]
report["interrupted"] = is_interrupted()
print(json.dumps(report) + "\n", end="", flush=True)
world.Barrier()
