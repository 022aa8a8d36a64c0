"""Checks, in the two-socket guest, that each kind of worker runs on its GPU's socket."""

from __future__ import annotations

import multiprocessing
import os
from pathlib import Path
from typing import Any

import pool

import rankfit


def check(name: str, workers: list[dict[str, Any]]) -> None:
    """The kernel says where each GPU is. Socket 0 has CPUs 0-7, and socket 1 the rest."""
    for worker in workers:
        node = int(Path("/sys/bus/pci/devices", worker["reached"], "numa_node").read_text())
        assert {cpu // 8 for cpu in worker["mask"]} == {node}, worker
        assert worker["policy"] == f"bind:{node}", worker
    assert sorted(cpu for worker in workers for cpu in worker["mask"]) == list(range(16)), workers
    assert len({worker["reached"] for worker in workers}) == 4, workers
    print("passed:", name, flush=True)


def near_only_gpu(index: int) -> dict[str, object]:
    os.environ["CUDA_VISIBLE_DEVICES"] = str(index)
    me = rankfit.near(0, mem="local")
    me.apply()
    assert rankfit.near(0).cpus == me.cpus
    return pool.work(me)


def near_from_bound_parent(ordinal: int) -> dict[str, object]:
    os.sched_setaffinity(0, {0, 1})
    return pool.work(rankfit.near(ordinal, cpus="all", mem="local"))


def placed_rank(rank: int) -> dict[str, object]:
    me = rankfit.place(cpus="divide", mem="local", local_rank=rank, local_size=4, timeout=600)
    worker = pool.work(me)
    audit = rankfit.audit(ordinals=[me.gpus[0].ordinal], local_rank=rank, local_size=4, timeout=600)
    assert audit.now == audit.best == (4, 4, 4), audit.to_json()
    return worker


if __name__ == "__main__":
    for method in "fork", "spawn":
        check(method, pool.report(method, 4, mem="local"))
    for work in near_only_gpu, near_from_bound_parent, placed_rank:
        with multiprocessing.get_context("fork").Pool(4, maxtasksperchild=1) as workers:
            check(work.__name__, workers.map(work, range(4), chunksize=1))
