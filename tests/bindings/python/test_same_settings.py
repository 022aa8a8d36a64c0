"""Every way in makes the same of the same settings, wherever they come from."""

from __future__ import annotations

import json
import os
import random
import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest
from support import CPUS, GPUS, SOURCE, command_json, run, two_cores

import rankfit

FIRST, SECOND = CPUS[0], CPUS[-1]
VALUES = {
    "reserve": [str(FIRST), "47"],
    "gpus": ["0,1", "1,2,3", f"{GPUS[0]},{GPUS[2]}"],
    "nics": ["mlx5_0,mlx5_1", "mlx5_2,mlx5_3"],
    "cores-per-rank": ["1", "equal", "all"],
    "gpus-per-rank": ["0", "1", "2"],
    "nics-per-rank": ["1", "2", "all"],
    "no-smt": ["true", "false"],
    "oversubscribe": ["true", "false"],
    "rank-by": ["slot", "socket"],
}
# No machine has it, so as a default it is dropped with a note.
IMPOSSIBLE = {"cpus": "60000"}


@dataclass
class Case:
    given: dict[str, str]
    variables: dict[str, str]
    strongest: dict[str, str]
    ranks: int
    drops: bool


def as_flags(settings: dict[str, str]) -> str:
    return shlex.join(f"--{name}={value}" for name, value in settings.items())


def random_case(dice: random.Random, site_file: Path) -> Case:
    site, user, given = (
        {name: dice.choice(values) for name, values in VALUES.items() if dice.random() < 0.3}
        for _ in range(3)
    )
    strongest = {**site, **user, **given}
    drops = dice.random() < 0.25
    if drops:
        dice.choice([site, user]).update(IMPOSSIBLE)
    site_file.write_text(json.dumps({"defaults": site}))
    variables = {"RANKFIT_CONFIG": str(site_file), "RANKFIT_OPTIONS": as_flags(user)}
    return Case(given, variables, strongest, dice.randint(1, 6), drops)


def essence(document: Any) -> tuple[list[Any], list[Any]]:
    """Without the messages, which spell options for whoever asked."""
    ranks = [
        (
            rank["cpus"],
            [(gpu["id"], gpu["ordinal"], gpu["distance"]) for gpu in rank["gpus"]],
            [nic["name"] for nic in rank["nics"]],
        )
        for rank in document["ranks"]
    ]
    # These two are about the program that `run` would start.
    findings = [
        f for f in document["findings"] if f["code"] not in ("lone-rank", "launcher-narrow")
    ]
    return ranks, sorted((f["code"], f["severity"], json.dumps(f.get("advice"))) for f in findings)


def without_notes_on_defaults(answer: tuple[list[Any], list[Any]]) -> tuple[list[Any], list[Any]]:
    return answer[0], [finding for finding in answer[1] if finding[0] != "default-dropped"]


@two_cores
@pytest.mark.usefixtures("driver")
def test_the_command_and_every_language_agree(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    if "SAME_SETTINGS" not in os.environ or SECOND > 47:
        pytest.skip("needs MPI, and CPUs that the preset has")
    dice = random.Random(22)
    cases = [random_case(dice, tmp_path / f"site{index}.yaml") for index in range(40)]
    (tmp_path / "cases").write_text("".join(json.dumps(vars(case)) + "\n" for case in cases))
    launch = [SOURCE / "tests/rigs/mpi/run.sh", os.environ["SAME_SETTINGS_MPI"], 1]
    mask = ["taskset", "-c", ",".join(map(str, CPUS))]
    compiled = run(*launch, *mask, os.environ["SAME_SETTINGS"], tmp_path / "cases").splitlines()
    assert len(compiled) == len(cases)

    scenario = tmp_path / "job.json"
    rank = {"cpus": CPUS, "cpuset": CPUS, "gpus": GPUS}
    preset = os.environ["RANKFIT_TOPOLOGY"]
    scenario.write_text(json.dumps({"nodes": [{"topology": preset, "ranks": [rank]}]}))
    for case, line in zip(cases, compiled):
        with monkeypatch.context() as with_defaults:
            for name, value in case.variables.items():
                with_defaults.setenv(name, value)
            flags = as_flags(case.given)
            answers = json.loads(line)
            own = json.loads(rankfit.place(None, cpu_policy="divide", **case.given).to_json())
            placed = [
                command_json(f"simulate {scenario} --divide {flags}"),
                command_json(f"run --dry-run {flags}"),
                answers["cpp"],
                answers["c"],
                {"ranks": [own], "findings": own["findings"]},
            ]
            planned = [
                command_json(f"plan --topology {preset} -n {case.ranks} {flags}"),
                answers["c_plan"],
                json.loads(rankfit.plan(case.ranks, topology=preset, **case.given).to_json()),
            ]

        # Given by the caller alone, the strongest value of each option has the same effect.
        strongest = as_flags(case.strongest)
        for documents, direct in (
            (placed, f"simulate {scenario} --divide {strongest}"),
            (planned, f"plan --topology {preset} -n {case.ranks} {strongest}"),
        ):
            first, *others = map(essence, documents)
            assert others == [first] * len(others), case
            assert without_notes_on_defaults(first) == essence(command_json(direct)), case
            assert (first != without_notes_on_defaults(first)) == case.drops, case
