"""Gives each rank of a parallel job its cores, memory, GPU and NIC.

    import rankfit
    me = rankfit.place(cpus="divide")
    me.apply()  # before importing torch

Keywords are the options of the rankfit command. Failures raise Error, and findings go to the logger
"rankfit". Nothing here starts a GPU driver in the calling process, so it may fork afterwards.
"""

from ._audit import Audit, Score, audit
from ._error import Error
from ._findings import Finding
from ._library import version as _version
from ._node_order import NodeOrder, order
from ._order import cart_create, reorder
from ._placement import Gpu, Nic, Placement
from ._placing import near, place
from ._plan import Plan, plan
from ._topology import NumaNode, Topology, TopologyGpu, TopologyNic, topology

__version__: str = _version()

__all__ = [
    "Audit",
    "Error",
    "Finding",
    "Gpu",
    "Nic",
    "NodeOrder",
    "NumaNode",
    "Placement",
    "Plan",
    "Score",
    "Topology",
    "TopologyGpu",
    "TopologyNic",
    "audit",
    "cart_create",
    "near",
    "order",
    "place",
    "plan",
    "reorder",
    "topology",
]
