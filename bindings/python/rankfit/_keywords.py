"""The keywords of each call, for type checkers and editors. The library checks the values."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import Literal, TypedDict

Memory = Literal["local", "preferred", "interleave", "hbm", "none"]


class EnvironmentOptions(TypedDict, total=False):
    expose: Literal["own", "first", "ranked"] | None
    gpu_names: Literal["index", "uuid"] | None
    omp_threads: int | Literal["cores", "cpus", "keep"] | None
    set: str | Iterable[str] | None


class PlacementOptions(EnvironmentOptions, total=False):
    cpus: str | int | Iterable[int] | None
    reserve: str | int | Iterable[int] | None
    gpus: str | int | Iterable[str | int] | None
    nics: str | Iterable[str] | None
    cores_per_rank: int | Literal["equal", "all"] | None
    gpus_per_rank: int | Literal["all"] | None
    nics_per_rank: int | Literal["all"] | None
    no_smt: bool | None
    oversubscribe: bool | None
    map_by: str | None
    rank_by: str | None
    bind_to: str | None
    mem: Memory | None
    require_gpu: bool | None


class LauncherOptions(TypedDict, total=False):
    timeout: int | None
    local_rank: int | None
    local_size: int | None
    job_id: str | None


class AuditOptions(PlacementOptions, LauncherOptions):
    pass


class PlaceOptions(PlacementOptions, LauncherOptions, total=False):
    keep_cpus: bool | None
    cpu_policy: Literal["keep", "divide", "widen"] | None


class PlanOptions(PlacementOptions, total=False):
    nodes: int | None
    hostfile: str | os.PathLike[str] | None


class OrderOptions(TypedDict, total=False):
    effort: Literal["normal", "high"] | None
    minimize: Literal["capped", "total"] | None
    gpus: str | None
    gpus_per_rank: Literal[0, 1] | None
