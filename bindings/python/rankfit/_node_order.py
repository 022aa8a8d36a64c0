"""The order of a training job's nodes."""

from __future__ import annotations

from ctypes import byref, c_int
from typing import Any

from ._call import Call, OptionValue
from ._findings import log_line
from ._handle import NODE_ORDER, Handle
from ._library import library


class NodeOrder:
    """Which host takes which part of a job."""

    def __init__(self, handle: Handle) -> None:
        self._handle = handle
        fields = handle.document()
        self.hosts: list[str] = fields["hosts"]
        """In order of node rank."""
        self.left_out: list[str] = fields["left_out"]
        self.split_groups: int = fields["after"]["split_groups"]
        """How many of the groups to keep together span domains."""
        self.axes: tuple[str, ...] = tuple(fields["mesh"])
        """The names of the first mesh's axes, slowest first."""
        self.ranks: list[Any] = _nested(fields["slots"], list(fields["mesh"].values()))
        """That mesh, with each rank's number where the hosts start in the order given."""
        for note in fields["notes"]:
            log_line(note)

    def node_rank(self) -> int:
        """The node rank of this process's host. It raises Error on a host that is left out."""
        rank = c_int()
        self._handle.check(library.rankfit_node_order_own_rank(self._handle, byref(rank)))
        return rank.value

    def to_json(self) -> str:
        """What `rankfit order --format json` prints."""
        return self._handle.text("json")

    def __repr__(self) -> str:
        return f"<order of {len(self.hosts)} nodes, with {self.split_groups} groups split>"


def _nested(items: list[Any], sizes: list[int]) -> list[Any]:
    for size in reversed(sizes[1:]):
        items = [items[first : first + size] for first in range(0, len(items), size)]
    return items


def order(**options: OptionValue) -> NodeOrder:
    """Orders whole nodes, with the options of `rankfit order`. A mesh may be a dict of its sizes.

    It needs no other process, and every process that gives the same options gets the same order.
    """
    call = Call(options, library.rankfit_options_create_for_order)
    return NodeOrder(call.make(NODE_ORDER, library.rankfit_node_order_create))
