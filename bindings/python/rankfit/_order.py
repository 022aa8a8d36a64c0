"""Communicators whose ranks are renumbered so that heavy traffic stays close."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from ctypes import c_int, c_int64
from functools import partial
from typing import TYPE_CHECKING

from ._call import Call, OptionValue
from ._communicator import Communicator
from ._error import Error
from ._findings import log_line
from ._handle import ORDER, Handle, c_number
from ._library import library

if TYPE_CHECKING:
    from mpi4py import MPI


def reorder(
    comm: MPI.Intracomm, traffic: Mapping[int, int], **options: OptionValue
) -> MPI.Intracomm:
    """Collective. `traffic` has the bytes that this rank sends each peer.

    No process moves: each does the work of its number in the new communicator.
    """
    call = Call(options)
    job = Communicator(comm, call)
    create = partial(call.make, ORDER, library.rankfit_order_create, job)
    with _failing_together(create, lists=2):
        sent = {peer: size for peer, size in traffic.items() if peer != job.mpi.PROC_NULL}
        peers = (c_int * len(sent))(*map(c_number, sent))
        sizes = (c_int64 * len(sent))(*(c_number(int(size), 64) for size in sent.values()))
    return _renumbered(comm, create(len(sent), peers, sizes))


def cart_create(
    comm: MPI.Intracomm,
    dims: Sequence[int],
    periods: Sequence[bool] | bool | None = None,
    *,
    face_bytes: Sequence[int] | None = None,
    **options: OptionValue,
) -> MPI.Cartcomm:
    """Collective: `comm.Create_cart` with an order made for a halo exchange.

    `face_bytes` has what a rank sends a neighbour along each axis, by default the same.
    """
    call = Call(options)
    create = partial(call.make, ORDER, library.rankfit_order_create_cart, Communicator(comm, call))
    with _failing_together(create, lists=3):
        axes = len(dims)
        if periods is None or isinstance(periods, bool):
            periods = [bool(periods)] * axes
        faces = [1] * axes if face_bytes is None else face_bytes
        if len(periods) != axes or len(faces) != axes:
            raise Error("input", f"periods and face_bytes need a value for each of the {axes} axes")
        lengths = (c_int * axes)(*map(c_number, dims))
        wraps = (c_int * axes)(*map(bool, periods))
        sizes = (c_int64 * axes)(*(c_number(int(size), 64) for size in faces))
    renumbered = _renumbered(comm, create(axes, lengths, wraps, sizes))
    try:
        return renumbered.Create_cart(dims, periods, reorder=False)
    finally:
        renumbered.Free()


@contextmanager
def _failing_together(create: Callable[..., Handle], lists: int) -> Iterator[None]:
    """The other ranks wait in `create`. If the block raises, a negative count fails them too."""
    try:
        yield
    except Exception:
        with suppress(Error):
            create(-1, *[None] * lists)
        raise


def _renumbered(comm: MPI.Intracomm, order: Handle) -> MPI.Intracomm:
    from mpi4py import MPI

    fields = order.document()
    if fields["rank"] == 0:
        before, after = (fields[when]["inter_node_bytes"] for when in ("before", "after"))
        log_line(f"the new order has {after} bytes between nodes, and the old one {before}")
    return MPI.Intracomm(comm.Split(0, fields["rank"]))
