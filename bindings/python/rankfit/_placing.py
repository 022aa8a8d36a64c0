"""The calls that place this process."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

from ._call import Call, OptionValue
from ._communicator import Communicator
from ._findings import log
from ._handle import PLACEMENT, Handle, c_text
from ._library import library
from ._placement import Placement

if TYPE_CHECKING:
    from mpi4py import MPI


def place(comm: MPI.Comm | None = None, **options: OptionValue) -> Placement:
    """Picks this rank's GPU and NIC, and with cpus="divide" its cores. It binds nothing.

    The call is collective: over `comm`, or else over the ranks that torchrun, srun, mpirun or
    another launcher started on this node. A process without a launcher is alone.
    """
    call = Call(options)
    if comm is None:
        if _is_multiprocessing_worker():
            call.set("is-worker", True)
        return _logged(call.make(PLACEMENT, library.rankfit_place_launched))
    return _logged(call.make(PLACEMENT, library.rankfit_place_over, Communicator(comm, call)))


def near(gpu: int | str, **options: OptionValue) -> Placement:
    """The cores and NIC for a worker whose GPU is already chosen. It binds nothing.

    `gpu` is an ordinal, a UUID or its start, or a PCI address. The call waits for nobody, yet
    workers that started with the same CPUs and ask for different GPUs get different cores.
    """
    return _logged(Call(options).make(PLACEMENT, library.rankfit_place_near, c_text(str(gpu))))


def _is_multiprocessing_worker() -> bool:
    # A worker has imported the module already, and importing it is slow.
    multiprocessing = sys.modules.get("multiprocessing")
    return multiprocessing is not None and multiprocessing.parent_process() is not None


def _logged(handle: Handle) -> Placement:
    placement = Placement(handle)
    log(placement.findings, placement.rank)
    return placement
