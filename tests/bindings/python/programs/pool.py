"""pool.py METHOD WORKERS: prints where the workers of a pool run, and which GPU they reach."""

from __future__ import annotations

import ctypes
import json
import multiprocessing
import os
import sys

import rankfit


def gpu_at(ordinal: int) -> str:
    cuda = ctypes.CDLL("libcuda.so.1")
    address = ctypes.create_string_buffer(32)
    assert cuda.cuInit(0) == 0
    assert cuda.cuDeviceGetPCIBusId(address, len(address), ordinal) == 0
    return address.value.decode().lower()


def work(me: rankfit.Placement) -> dict[str, object]:
    me.apply()
    with open("/proc/self/numa_maps") as mappings:
        policy = mappings.readline().split()[1]
    return {
        "rank": me.rank,
        "cpus": me.cpus,
        "mask": sorted(os.sched_getaffinity(0)),
        "policy": policy,
        "gpu": me.gpus[0].id,
        "reached": gpu_at(me.gpus[0].ordinal),
    }


def report(method: str, workers: int, mem: str = "none") -> list[dict[str, object]]:
    plan = rankfit.plan(workers, mem=mem)
    with multiprocessing.get_context(method).Pool(2) as pool:
        return pool.map(work, plan, chunksize=1)


if __name__ == "__main__":
    for worker in report(sys.argv[1], int(sys.argv[2])):
        print(json.dumps(worker))
