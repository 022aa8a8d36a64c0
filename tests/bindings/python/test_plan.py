from __future__ import annotations

import json
import logging
import pickle
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import pytest
from support import CPUS, GPUS, command_json

import rankfit


@pytest.mark.parametrize(
    ("keywords", "flags"),
    [
        ({}, ""),
        ({"reserve": [], "cores_per_rank": 8 / 2}, "--cores-per-rank 4"),
        ({"ranks": 8, "reserve": "0,8"}, "-n 8 --reserve 0,8"),
        ({"reserve": range(0, 64, 8), "no_smt": True}, "--reserve 0,8,16,24,32,40,48,56 --no-smt"),
        ({"ranks": 4, "gpus_per_rank": 2, "no_smt": False}, "-n 4 --gpus-per-rank 2"),
        ({"gpus": [0, "0000:d1:00.0"], "cores_per_rank": None}, "--gpus 0,0000:d1:00.0"),
        ({"map_by": "ppr:2:numa:PE=3", "nodes": 2}, "--map-by ppr:2:numa:PE=3 --nodes 2"),
        ({"cpus": {1, 2, 3, 17}, "ranks": 2}, "--cpus 1-3,17 -n 2"),
    ],
)
def test_a_plan_is_the_commands(keywords: dict[str, Any], flags: str) -> None:
    wanted = command_json(f"plan --topology preset:frontier {flags}")
    plan = rankfit.plan(topology="preset:frontier", **keywords)
    assert json.loads(plan.to_json())["ranks"] == wanted["ranks"]
    assert [finding.code for finding in plan.findings] == [f["code"] for f in wanted["findings"]]
    for me, rank in zip(plan, wanted["ranks"]):
        assert (me.rank, me.host, me.local_rank) == (rank["rank"], rank["host"], rank["local_rank"])
        assert (list(me.cpus), list(me.numa)) == (rank["cpus"], rank["numa"])
        assert [gpu[:3] for gpu in me.gpus] == [
            (gpu["id"], gpu["ordinal"], gpu["distance"]) for gpu in rank["gpus"]
        ]
        assert [nic.name for nic in me.nics] == [nic["name"] for nic in rank["nics"]]
    assert len(plan) == len(wanted["ranks"])


def test_a_hostfile_may_be_a_path(tmp_path: Path) -> None:
    hostfile = tmp_path / "my hosts"
    hostfile.write_bytes(b"\xef\xbb\xbfa slots=1\r\nb slots=2\r\n")
    plan = rankfit.plan(3, "preset:frontier", hostfile=hostfile)
    assert [me.host for me in plan] == ["a", "b", "b"]


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_results_and_errors_survive_pickling(protocol: int) -> None:
    machine = rankfit.topology("preset:frontier")
    plan = rankfit.plan(3, machine)
    error = rankfit.Error("device", "rank 5: no driver")
    machine2, plan2, error2 = pickle.loads(pickle.dumps((machine, plan, error), protocol))
    assert machine2.to_json() == machine.to_json()
    assert (plan2, plan2.findings) == (plan, plan.findings)
    assert plan2[1].split(2) == plan[1].split(2)
    assert plan2[1].env({}) == plan[1].env({})
    assert len({*plan, *plan2}) == 3
    assert (error2.kind, error2.rank, str(error2)) == ("device", 5, "rank 5: no driver")


@pytest.mark.usefixtures("driver")
def test_workers_get_this_processs_cpus_and_ordinals(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "2,0")
    plan = rankfit.plan(oversubscribe=True)
    assert {me.gpus[0][:2] for me in plan} == {(GPUS[2], 0), (GPUS[0], 1)}
    assert {cpu for me in plan for cpu in me.cpus} <= set(CPUS)
    with pytest.raises(rankfit.Error, match=GPUS[1]):
        rankfit.plan(gpus=GPUS[1])
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert [(me.gpus, me.findings[0].code) for me in rankfit.plan(1)] == [((), "gpu-none")]
    with pytest.raises(rankfit.Error, match="a GPU is required, but no GPU is visible"):
        rankfit.plan(1, require_gpu=True)


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"cores_per_rnak": 2}, "no option 'cores_per_rnak'; did you mean 'cores_per_rank'"),
        ({"cores_per_rank": 2.5}, "cores_per_rank: '2.5' is not a whole number"),
        ({"reserve": "0\x008"}, "reserve: "),
        ({"gpus": []}, "gpus: the value is empty"),
        ({"cpus": "devide"}, "did you mean 'divide'"),
        ({"cpus": "keep"}, "cannot keep the present ones"),
        ({"mem": "lokal"}, "^mem: 'lokal'"),
        ({"farm": 2}, "no option 'farm'"),
        ({"ranks": 0}, "at least one rank"),
        ({"ranks": 2**32 + 8}, "limit"),
        ({"ranks": 129}, "oversubscribe"),
        ({"topology": "preset:frontir"}, "did you mean 'frontier'"),
        ({"topology": Path("/no/such.xml")}, "/no/such.xml"),
    ],
)
def test_bad_input_is_named(keywords: dict[str, Any], words: str) -> None:
    with pytest.raises(rankfit.Error, match=words) as caught:
        rankfit.plan(**{"topology": "preset:frontier", **keywords})
    assert (caught.value.kind, caught.value.rank) == ("input", None)


def test_findings_are_logged_by_severity(caplog: pytest.LogCaptureFixture) -> None:
    with caplog.at_level(logging.INFO, "rankfit"):
        findings = rankfit.plan(128, "preset:frontier").findings
        findings += rankfit.plan(2, "preset:frontier").findings
    levels = {record.__dict__["finding"]: record.levelname for record in caplog.records}
    assert list(levels) == list(findings)
    assert {(f.code, level) for f, level in levels.items()} >= {
        ("shared-core", "WARNING"),
        ("idle-gpus", "INFO"),
    }


def test_a_topology_is_the_commands() -> None:
    machine = rankfit.topology("preset:frontier")
    assert json.loads(machine.to_json()) == command_json("topo --topology preset:frontier")
    assert (machine.cores, len(machine.cpus), len(machine.numa)) == (64, 128, 4)
    assert machine.gpus[0][:3] == ("0000:c1:00.0", 3, "AMD")
    assert [nic.name for nic in machine.nics] == ["cxi0", "cxi1", "cxi2", "cxi3"]
    assert set(CPUS) <= set(rankfit.topology().cpus)


def test_machines_and_plans_draw_themselves() -> None:
    machine = rankfit.topology("preset:frontier")
    drawings = [machine._repr_svg_(), rankfit.plan(8, machine)._repr_svg_()]
    assert [ElementTree.fromstring(svg).tag.rpartition("}")[2] for svg in drawings] == ["svg"] * 2
    assert ["rank 7" in svg for svg in drawings] == [False, True]
