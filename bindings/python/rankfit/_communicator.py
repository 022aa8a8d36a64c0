"""An mpi4py communicator as the library's callbacks, so that one build serves every MPI."""

from __future__ import annotations

import ctypes
import itertools
import sys
import time
from collections.abc import Callable
from ctypes import CFUNCTYPE, POINTER, c_int, c_size_t, c_void_p
from typing import TYPE_CHECKING, Any

from ._error import Error

if TYPE_CHECKING:
    from mpi4py import MPI

    from ._call import Call

_Lengths = POINTER(c_size_t)
_CALLBACK_TYPES = {
    "all_reduce_min": CFUNCTYPE(c_int, c_size_t, c_void_p, c_size_t),
    "broadcast": CFUNCTYPE(c_int, c_size_t, c_void_p, c_size_t, c_int),
    "scatter": CFUNCTYPE(c_int, c_size_t, c_void_p, _Lengths, c_void_p, c_size_t, c_int),
    "gather": CFUNCTYPE(c_int, c_size_t, c_void_p, c_size_t, c_void_p, _Lengths, c_int),
    "split_by_node": CFUNCTYPE(c_int, c_size_t, c_void_p),
    "release": CFUNCTYPE(None, c_size_t),
}

# The requests of interrupted collectives and their buffers, which MPI may still write to.
_abandoned: list[object] = []


class _Callbacks(ctypes.Structure):
    """rankfit_communicator. A context is an index into the Communicator's list."""

    _fields_ = (
        ("struct_size", c_size_t),
        ("context", c_size_t),
        ("rank", c_int),
        ("size", c_int),
        *_CALLBACK_TYPES.items(),
    )


def _wait(request: MPI.Request, *buffers: object) -> None:
    """Polls, since Ctrl-C cannot end a blocking call of MPI's."""
    start = time.monotonic()
    try:
        while not request.Test():
            time.sleep(min((time.monotonic() - start) / 10, 0.001))
    except BaseException:
        _abandoned.append((request, buffers))
        raise


def _copy(address: int, length: int) -> bytearray:
    return bytearray(ctypes.string_at(address, length))


def _store(address: int, buffer: bytearray) -> None:
    ctypes.memmove(address, bytes(buffer), len(buffer))


class Communicator:
    """Can be passed to the library for `call`, which gets the exceptions of its callbacks."""

    def __init__(self, comm: MPI.Comm, call: Call) -> None:
        # Importing mpi4py would start MPI. Whoever has a communicator has done so already.
        self.mpi: Any = sys.modules.get("mpi4py.MPI")
        if self.mpi is None or not isinstance(comm, self.mpi.Comm):
            raise TypeError(f"comm must be an mpi4py communicator, not {type(comm).__name__}")
        if not self.mpi.Is_initialized() or self.mpi.Is_finalized():
            raise Error("preflight", "MPI is not running")
        if comm == self.mpi.COMM_NULL or comm.Is_inter():
            raise Error("preflight", "the communicator is null or an intercommunicator")
        ranks = _Ranks(comm, self.mpi)
        self._callbacks = _Callbacks(
            ctypes.sizeof(_Callbacks),
            0,
            comm.Get_rank(),
            comm.Get_size(),
            *(kind(_guarded(getattr(ranks, name), call)) for name, kind in _CALLBACK_TYPES.items()),
        )
        self._as_parameter_ = ctypes.byref(self._callbacks)


def _guarded(method: Callable[..., None], call: Call) -> Callable[..., int]:
    def callback(*arguments: object) -> int:
        try:
            # After an interruption the ranks are out of step, so not even Free is called.
            if not call.raised:
                method(*arguments)
        except Exception as exception:
            call.raised.append(_as_error(exception))
        except BaseException as exception:
            call.raised.append(exception)
        return len(call.raised)

    return callback


def _as_error(exception: Exception) -> Exception:
    """Others than MPI's own come from the program's signal handlers, and stay as they are."""
    if not isinstance(exception, sys.modules["mpi4py.MPI"].Exception):
        return exception
    error = Error("transport", f"MPI failed: {exception}")
    error.__cause__ = exception
    return error


class _Ranks:
    """The callbacks. MPI works on copies, since an interrupted call frees its own memory."""

    def __init__(self, comm: MPI.Comm, mpi: Any) -> None:
        self._comms = [comm]
        self._mpi = mpi

    def all_reduce_min(self, context: int, address: int, count: int) -> None:
        words = _copy(address, 8 * count)
        mpi = self._mpi
        _wait(self._comms[context].Iallreduce(mpi.IN_PLACE, (words, mpi.INT64_T), mpi.MIN), words)
        _store(address, words)

    def broadcast(self, context: int, address: int, length: int, root: int) -> None:
        comm = self._comms[context]
        buffer = _copy(address, length)
        _wait(comm.Ibcast(buffer, root), buffer)
        if comm.Get_rank() != root:
            _store(address, buffer)

    def scatter(
        self, context: int, whole: int, lengths: Any, own: int, length: int, root: int
    ) -> None:
        parts = self._parts(context, whole, lengths)
        part = bytearray(length)
        _wait(self._comms[context].Iscatterv(parts, (part, self._mpi.BYTE), root), parts, part)
        _store(own, part)

    def gather(
        self, context: int, own: int, length: int, whole: int, lengths: Any, root: int
    ) -> None:
        parts = self._parts(context, whole, lengths)
        part = _copy(own, length)
        _wait(self._comms[context].Igatherv((part, self._mpi.BYTE), parts, root), parts, part)
        if parts is not None:
            _store(whole, parts[0])

    def split_by_node(self, context: int, address: int) -> None:
        comm = self._comms[context]
        node = comm.Split_type(self._mpi.COMM_TYPE_SHARED, comm.Get_rank())
        described = _Callbacks.from_address(address)
        described.context = len(self._comms)
        described.rank = node.Get_rank()
        described.size = node.Get_size()
        self._comms.append(node)

    def release(self, context: int) -> None:
        self._comms[context].Free()

    def _parts(self, context: int, whole: int, lengths: Any) -> Any:
        """The root's buffer with its counts and offsets, as mpi4py takes them; else None."""
        if not lengths:
            return None
        counts = lengths[: self._comms[context].Get_size()]
        offsets = [0, *itertools.accumulate(counts)]
        return _copy(whole, offsets.pop()), counts, offsets, self._mpi.BYTE
