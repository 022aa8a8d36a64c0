"""What the package declares agrees with the C header and the command."""

from __future__ import annotations

import ctypes
import os
import re

from support import SOURCE, run

import rankfit
from rankfit._call import Call
from rankfit._communicator import _Callbacks
from rankfit._library import PROTOTYPES
from rankfit._placement import MEMORY_POLICIES

HEADER = (SOURCE / "bindings/c/include/rankfit/core.h").read_text()


def kind_in_c(declaration: str) -> str:
    return "pointer" if re.search(r"[*[]", declaration) else declaration.split()[0]


def kind_in_python(declared: type | None) -> str:
    kinds: dict[type | None, str] = {None: "void", ctypes.c_int: "int", ctypes.c_size_t: "size_t"}
    return kinds.get(declared, "pointer")


def test_prototypes_are_the_headers() -> None:
    for name, declared in PROTOTYPES.items():
        match = re.search(rf"RANKFIT_API ([^(]*) rankfit_{name}\(([^;]*)\);", HEADER)
        assert match, name
        arguments = [] if match[2] == "void" else match[2].split(",")
        assert list(map(kind_in_python, declared)) == list(map(kind_in_c, [match[1], *arguments]))


def test_the_communicators_members_are_the_headers() -> None:
    body = HEADER.partition("struct RankfitCommunicator {")[2].partition("};")[0]
    members = re.findall(r"^  (?:size_t|void\*?|int) (?:\(\*)?(\w+)", body, re.MULTILINE)
    assert [field[0] for field in _Callbacks._fields_] == members


def test_memory_policies_are_the_headers() -> None:
    constants = re.findall(r"RANKFIT_MEMORY_(\w+) = (-?\d+)", HEADER)
    names = {(name or "as_placed").upper(): str(value) for name, value in MEMORY_POLICIES.items()}
    assert names == dict(constants)


def flags_of(command: str) -> set[str]:
    flags = re.findall(
        r"^ +(?:-\w+,? ?)?--([a-z-]+)", run(os.environ["RANKFIT"], command, "--help"), re.M
    )
    return {flag.replace("-", "_") for flag in flags}


def test_the_commands_placement_options_are_keywords() -> None:
    shared = (flags_of("plan") & flags_of("run")) - {"help", "format", "topology", "report"}
    assert "cores_per_rank" in shared
    for name in shared:
        assert "no option" not in Call({name: "1"}).options.text("error_message")


def test_the_version_is_the_commands() -> None:
    assert rankfit.__version__ in run(os.environ["RANKFIT"], "--version").split()
