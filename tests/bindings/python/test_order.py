"""The order of a training job's nodes."""

from __future__ import annotations

import json
import shlex
from pathlib import Path
from typing import Any

import pytest
from support import command_json

import rankfit


@pytest.fixture
def job(tmp_path: Path) -> dict[str, Any]:
    network = tmp_path / "topology.conf"
    network.write_text("SwitchName=s0 Nodes=a,d\nSwitchName=s1 Nodes=b,e\nSwitchName=s2 Nodes=c")
    hosts = ["a", "b", "c", "d", "e"]
    mesh = {"dp": 2, "tp": 4}
    return {"mesh": mesh, "ranks_per_node": 2, "nodelist": hosts, "topology_conf": network}


def test_it_is_the_order_of_the_command(job: dict[str, Any]) -> None:
    network = shlex.quote(str(job["topology_conf"]))
    line = (
        f"order --mesh dp=2,tp=4 --ranks-per-node 2 --nodelist a,b,c,d,e --topology-conf {network}"
    )
    assert json.loads(rankfit.order(**job).to_json()) == command_json(line)


def test_the_mesh_holds_the_ranks_of_the_hosts_as_listed(job: dict[str, Any]) -> None:
    order = rankfit.order(**job)
    assert (order.axes, order.left_out, order.split_groups) == (("dp", "tp"), ["c"], 0)
    assert sorted(map(sorted, order.ranks)) == [[0, 1, 6, 7], [2, 3, 8, 9]]
    assert [job["nodelist"][rank // 2] for row in order.ranks for rank in row[::2]] == order.hosts


def test_a_node_finds_its_rank_or_fails(
    job: dict[str, Any], monkeypatch: pytest.MonkeyPatch
) -> None:
    order = rankfit.order(**job)
    monkeypatch.setenv("RANKFIT_NODE_NAME", "c")
    with pytest.raises(rankfit.Error, match="'c', is not among"):
        order.node_rank()
    monkeypatch.setenv("RANKFIT_NODE_NAME", "e")
    assert order.hosts[order.node_rank()] == "e"


@pytest.mark.parametrize(
    ("keyword", "cause"), [("meshh", "did you mean 'mesh'"), ("output", "only the command")]
)
def test_a_keyword_without_effect_is_refused(job: dict[str, Any], keyword: str, cause: str) -> None:
    with pytest.raises(rankfit.Error, match=cause):
        rankfit.order(**job, **{keyword: "x"})
