"""Machines."""

from __future__ import annotations

import os
from typing import NamedTuple

from ._handle import TOPOLOGY, Handle, c_text
from ._library import library


class NumaNode(NamedTuple):
    id: int
    cpus: tuple[int, ...]


class TopologyGpu(NamedTuple):
    id: str
    numa: int | None
    vendor: str
    model: str
    uuid: str


class TopologyNic(NamedTuple):
    name: str
    pci: str
    numa: int | None
    fabric: str
    usable: bool


class Topology:
    """A machine, which draws itself in a notebook. Unpickling reads its source again."""

    def __init__(self, source: str | os.PathLike[str] | None = None) -> None:
        self._source = "" if source is None else os.fspath(source)
        self._handle = Handle(TOPOLOGY, library.rankfit_topology_load, c_text(self._source))
        fields = self._handle.document()
        self.name: str = fields["name"]
        self.packages: int = fields["packages"]
        self.cores: int = fields["cores"]
        self.cpus: tuple[int, ...] = tuple(fields["cpus"])
        self.numa = tuple(NumaNode(node["id"], tuple(node["cpus"])) for node in fields["numa"])
        self.gpus = tuple(
            TopologyGpu._make(map(gpu.get, TopologyGpu._fields)) for gpu in fields["gpus"]
        )
        self.nics = tuple(
            TopologyNic._make(map(nic.get, TopologyNic._fields)) for nic in fields["nics"]
        )

    def to_json(self) -> str:
        """What `rankfit topo --format json` prints, with the paths and the links."""
        return self._handle.text("json")

    def _repr_svg_(self) -> str:
        return self._handle.text("svg")

    def __reduce__(self) -> tuple[type[Topology], tuple[str]]:
        return Topology, (self._source,)

    def __repr__(self) -> str:
        return (
            f"<Topology {self.name!r}: packages={self.packages}, cores={self.cores}, "
            f"gpus={len(self.gpus)}, nics={len(self.nics)}>"
        )


def topology(source: str | os.PathLike[str] | None = None) -> Topology:
    """Reads a file, a folder, "preset:NAME" or "synthetic:DESCRIPTION".

    By default it reads what RANKFIT_TOPOLOGY names, else this machine.
    """
    return Topology(source)
