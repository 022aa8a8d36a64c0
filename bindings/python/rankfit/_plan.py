"""Plans, for pools of workers and for other machines."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ._call import Call, OptionValue
from ._error import Error
from ._findings import Finding, findings_in, log
from ._handle import PLACEMENT, PLAN, Handle, c_number
from ._library import library
from ._placement import Placement
from ._topology import Topology

if TYPE_CHECKING:
    import os


def placements_in(plan: Handle) -> list[Placement]:
    return [
        Placement(Handle(PLACEMENT, library.rankfit_plan_placement, plan, index))
        for index in range(library.rankfit_plan_rank_count(plan))
    ]


class Plan(list[Placement]):
    """A list with a placement for each rank. In a notebook it draws its first node."""

    findings: tuple[Finding, ...]
    _json: str
    _svg: str

    def to_json(self) -> str:
        """What `rankfit plan --format json` prints."""
        return self._json

    def _repr_svg_(self) -> str:
        return self._svg


def plan(
    ranks: int | None = None,
    topology: Topology | str | os.PathLike[str] | None = None,
    **options: OptionValue,
) -> Plan:
    """Chooses cores, GPUs and NICs for `ranks` ranks: by default one a GPU, else one a NUMA node.

    Without a topology, the ranks are workers of this process. They get its CPUs, and the GPUs that
    it sees under its ordinals.
    """
    if ranks is not None and c_number(ranks) < 1:
        raise Error("input", f"a plan needs at least one rank, not {ranks}")
    if topology is not None and not isinstance(topology, Topology):
        topology = Topology(topology)
    machine = None if topology is None else topology._handle
    handle = Call(options).make(PLAN, library.rankfit_plan_create, machine, c_number(ranks or 0))
    planned = Plan(placements_in(handle))
    planned.findings = findings_in(handle.document())
    planned._json = handle.text("json")
    planned._svg = handle.text("svg")
    log(planned.findings)
    return planned
