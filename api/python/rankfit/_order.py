"""Communicators whose ranks are renumbered so that heavy traffic stays close."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from ctypes import c_int, c_int64
from typing import TYPE_CHECKING

from ._call import Call
from ._communicator import Communicator
from ._error import Error
from ._findings import log_line
from ._handle import ORDER, Handle, c_number
from ._library import library

if TYPE_CHECKING:
    from mpi4py import MPI
    from typing_extensions import Unpack

    from ._keywords import OrderOptions


def reorder(
    comm: MPI.Intracomm, traffic: Mapping[int, int], **options: Unpack[OrderOptions]
) -> MPI.Intracomm:
    """Collective. `traffic` has the bytes that this rank sends each peer.

    No process moves: each does the work of its number in the new communicator.
    """
    call = Call(options)
    job = Communicator(comm, call)
    sent = {peer: size for peer, size in traffic.items() if peer != job.mpi.PROC_NULL}
    peers = (c_int * len(sent))(*map(c_number, sent))
    sizes = (c_int64 * len(sent))(*(c_number(int(size), 64) for size in sent.values()))
    order = call.make(ORDER, library.rankfit_order_create, job, len(sent), peers, sizes)
    return _renumbered(comm, order)


def cart_create(
    comm: MPI.Intracomm,
    dims: Sequence[int],
    periods: Sequence[bool] | bool | None = None,
    *,
    face_bytes: Sequence[int] | None = None,
    **options: Unpack[OrderOptions],
) -> MPI.Cartcomm:
    """Collective: `comm.Create_cart` with an order made for a halo exchange.

    `face_bytes` has what a rank sends a neighbour along each axis, by default the same.
    """
    axes = len(dims)
    if periods is None or isinstance(periods, bool):
        periods = [bool(periods)] * axes
    faces = [1] * axes if face_bytes is None else face_bytes
    if len(periods) != axes or len(faces) != axes:
        raise Error("input", f"periods and face_bytes need a value for each of the {axes} axes")
    call = Call(options)
    order = call.make(
        ORDER,
        library.rankfit_order_create_cart,
        Communicator(comm, call),
        axes,
        (c_int * axes)(*map(c_number, dims)),
        (c_int * axes)(*map(bool, periods)),
        (c_int64 * axes)(*(c_number(int(size), 64) for size in faces)),
    )
    renumbered = _renumbered(comm, order)
    try:
        return renumbered.Create_cart(dims, periods, reorder=False)
    finally:
        renumbered.Free()


def _renumbered(comm: MPI.Intracomm, order: Handle) -> MPI.Intracomm:
    from mpi4py import MPI

    fields = order.document()
    if fields["rank"] == 0:
        before, after = (fields[when]["inter_node_bytes"] for when in ("before", "after"))
        log_line(f"the new order has {after} bytes between nodes, and the old one {before}")
    return MPI.Intracomm(comm.Split(0, fields["rank"]))
