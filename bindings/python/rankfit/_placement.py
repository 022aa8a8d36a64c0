"""What one rank gets, and what it can do with that."""

from __future__ import annotations

import ctypes
import json
import os
from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from ._call import Call, OptionValue
from ._error import Error
from ._findings import Finding, findings_in, log
from ._handle import PLACEMENT, Handle, c_number, c_text
from ._library import library

MEMORY_POLICIES = {None: -1, "none": 0, "local": 1, "preferred": 2, "interleave": 3, "hbm": 4}


class Gpu(NamedTuple):
    """One of a rank's GPUs. The ordinal is the argument for torch.cuda.set_device."""

    id: str
    ordinal: int
    distance: Literal["local", "package", "remote", "unknown"]
    numa: int | None
    vendor: str
    uuid: str | None


class Nic(NamedTuple):
    """One of a rank's NICs, with the type and the MB/s of the path to it."""

    name: str
    pci: str
    path: str
    mbps: int


class Placement:
    """One rank's CPUs, memory, GPUs and NICs. It is immutable, and can be pickled."""

    def __init__(self, handle: Handle) -> None:
        self._json = handle.text("json")
        self._fields: dict[str, Any] = json.loads(self._json)
        length = ctypes.c_size_t()
        self._saved = ctypes.string_at(library.rankfit_save(handle, length), length.value)

    @property
    def rank(self) -> int:
        return int(self._fields["rank"])

    @property
    def local_rank(self) -> int:
        """The rank's number on its node."""
        return int(self._fields["local_rank"])

    @property
    def host(self) -> str:
        return str(self._fields["host"])

    @property
    def cpus(self) -> tuple[int, ...]:
        """By OS number, ascending."""
        return tuple(self._fields["cpus"])

    @property
    def cores(self) -> int:
        """How many cores the CPUs are on."""
        return int(self._fields["cores"])

    @property
    def threads(self) -> int:
        """The cores, within a CPU quota: the argument for torch.set_num_threads."""
        return int(self._fields["threads"])

    @property
    def numa(self) -> tuple[int, ...]:
        """The NUMA nodes of the CPUs."""
        return tuple(self._fields["numa"])

    @property
    def memory_nodes(self) -> tuple[int, ...]:
        """The NUMA nodes of all the ordinary memory beside the CPUs."""
        return tuple(self._fields["memory_nodes"])

    @property
    def hbm_nodes(self) -> tuple[int, ...]:
        """The NUMA nodes of the high-bandwidth memory beside the CPUs."""
        return tuple(self._fields["hbm_nodes"])

    @property
    def gpus(self) -> tuple[Gpu, ...]:
        """The nearest comes first."""
        return tuple(Gpu._make(map(gpu.get, Gpu._fields)) for gpu in self._fields["gpus"])

    @property
    def nics(self) -> tuple[Nic, ...]:
        return tuple(Nic._make(map(nic.get, Nic._fields)) for nic in self._fields["nics"])

    @property
    def findings(self) -> tuple[Finding, ...]:
        """Those that name this rank."""
        return findings_in(self._fields)

    def apply(self, *, mem: str | None = None) -> tuple[Finding, ...]:
        """Binds all threads of this process, and sets the calling thread's memory policy.

        Call it before importing torch or anything else that starts OpenMP. It logs and returns
        what the system would not do, and what will escape the binding. `mem` is by default what
        the placement was made with.
        """
        if mem not in MEMORY_POLICIES:
            words = "|".join(filter(None, MEMORY_POLICIES))
            raise Error("input", f"mem: {mem!r} is not one of {words}")
        handle = self._restore()
        handle.check(library.rankfit_apply(handle, MEMORY_POLICIES[mem]))
        return self._log_new_findings(handle)

    def env(self, base: Mapping[str, str] | None = None, **options: OptionValue) -> dict[str, str]:
        """The whole environment that `rankfit run` would give a program with this placement.

        It starts from `base`, by default os.environ, and changes neither.
        """
        environment = dict(os.environ if base is None else base)
        entries = [c_text(f"{name}={value}") for name, value in environment.items()]
        inherited = (ctypes.c_char_p * (len(entries) + 1))(*entries)
        handle = self._restore()
        call = Call(options)
        handle.check(library.rankfit_compute_environment(handle, inherited, call.options))
        for index in range(library.rankfit_variable_count(handle)):
            name = os.fsdecode(library.rankfit_variable_name(handle, index))
            value = library.rankfit_variable_value(handle, index)
            if value is None:
                environment.pop(name, None)
            else:
                environment[name] = os.fsdecode(value)
        self._log_new_findings(handle)
        return environment

    def split(self, count: int) -> list[Placement]:
        """Shares the cores among `count` helpers, such as a data loader's workers.

        Each part keeps the GPUs and NICs. Parts share a core only if they outnumber the cores.
        """
        handle = self._restore()
        count = c_number(count)
        return [
            Placement(Handle(PLACEMENT, library.rankfit_split, handle, count, index))
            for index in range(max(count, 1))  # The library refuses a count below 1.
        ]

    def to_json(self) -> str:
        return self._json

    def __eq__(self, other: object) -> bool:
        return self._json == other._json if isinstance(other, Placement) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._json)

    def __repr__(self) -> str:
        runs: list[list[int]] = []
        for cpu in self.cpus:
            if runs and runs[-1][-1] == cpu - 1:
                runs[-1][1:] = [cpu]
            else:
                runs.append([cpu])
        parts = ["CPUs " + ",".join("-".join(map(str, run)) for run in runs)]
        parts += [f"GPU {gpu.id} (ordinal {gpu.ordinal}, {gpu.distance})" for gpu in self.gpus]
        parts += [f"NIC {nic.name}" for nic in self.nics]
        return f"<rank {self.rank} on {self.host}: {', '.join(parts)}>"

    def _restore(self) -> Handle:
        return Handle(PLACEMENT, library.rankfit_restore, self._saved, len(self._saved))

    def _log_new_findings(self, handle: Handle) -> tuple[Finding, ...]:
        findings = findings_in(handle.document())[len(self.findings) :]
        log(findings, self.rank)
        return findings
