"""The audit of running ranks."""

from __future__ import annotations

import ctypes
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from ._call import Call, OptionValue
from ._communicator import Communicator
from ._findings import Finding, findings_in, log
from ._handle import PLAN, Handle, c_number
from ._library import library
from ._placement import Placement
from ._plan import placements_in

if TYPE_CHECKING:
    from mpi4py import MPI


class Score(NamedTuple):
    """How many ranks are local to their GPU and have cores to themselves, and the GPUs in use."""

    local_ranks: int
    exclusive_ranks: int
    busy_gpus: int


class Audit:
    """The ranks of one node as they stand, their score, and the best that they could reach."""

    def __init__(self, handle: Handle) -> None:
        fields = handle.document()
        self.ranks: list[Placement] = placements_in(handle)
        self.findings: tuple[Finding, ...] = findings_in(fields)
        self.now = Score(**fields["now"])
        self.best = Score(**fields["best"])
        self._json = handle.text("json")

    def to_json(self) -> str:
        return self._json

    def __repr__(self) -> str:
        codes = [finding.code for finding in self.findings]
        return f"<Audit: ranks={len(self.ranks)}, findings={codes}>"


def audit(
    comm: MPI.Comm | None = None,
    *,
    ordinals: Iterable[int] | None = None,
    **options: OptionValue,
) -> Audit:
    """Judges how the ranks of this node are bound, as `rankfit show` does.

    The call is collective, as place() is. `ordinals` are the GPUs that this rank uses; by default
    it is taken to use "local rank modulo GPUs". It is not blamed for following the placement
    options that it gives.
    """
    used = [c_number(ordinal) for ordinal in (() if ordinals is None else ordinals)]
    gpus = len(used), None if ordinals is None else (ctypes.c_int * len(used))(*used)
    call = Call(options)
    if comm is None:
        result = Audit(call.make(PLAN, library.rankfit_audit_launched, *gpus))
    else:
        result = Audit(call.make(PLAN, library.rankfit_audit_over, Communicator(comm, call), *gpus))
    log(result.findings)
    return result
