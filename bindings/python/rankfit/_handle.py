"""Ownership of the C interface's handles, and its statuses as exceptions."""

from __future__ import annotations

import ctypes
import json
import operator
import os
from typing import TYPE_CHECKING, Any

from ._error import Error
from ._library import library

if TYPE_CHECKING:
    from collections.abc import Callable

# How the names of a handle's functions start.
OPTIONS = "rankfit_options_"
TOPOLOGY = "rankfit_topology_"
PLAN = "rankfit_plan_"
PLACEMENT = "rankfit_"
ORDER = "rankfit_order_"
NODE_ORDER = "rankfit_node_order_"


class Handle:
    """What `make(*arguments, &handle)` makes. It can be passed to the library's functions."""

    def __init__(self, prefix: str, make: Callable[..., int], *arguments: object) -> None:
        self._prefix = prefix
        self._free = getattr(library, prefix + "free")
        self._as_parameter_ = ctypes.c_void_p()
        self.check(make(*arguments, ctypes.byref(self._as_parameter_)))

    def __del__(self) -> None:
        self._free(self._as_parameter_)

    def check(self, status: int) -> None:
        if status != 0:
            raise Error(library.rankfit_error_kind(status).decode(), self.text("error_message"))

    def text(self, getter: str) -> str:
        return str(getattr(library, self._prefix + getter)(self), "utf-8", "backslashreplace")

    def document(self) -> dict[str, Any]:
        document: dict[str, Any] = json.loads(self.text("json"))
        return document


def c_text(text: str | os.PathLike[str]) -> bytes:
    """A null character is spelled out, since it would silently end the text."""
    return os.fsencode(text).replace(b"\0", b"\\x00")


def c_number(number: int, bits: int = 32) -> int:
    """ctypes would wrap a number that is too large into one that the library might accept."""
    limit: int = 1 << (bits - 1)
    return max(-limit, min(operator.index(number), limit - 1))
