"""Prints where a rank, its threads and its DataLoader's workers run."""

import json
import os

import rankfit

me = rankfit.place(cpus="divide")
findings = me.apply()

import torch  # noqa: E402


def mask(_: object = None) -> list[int]:
    return sorted(os.sched_getaffinity(0))


def masks_of_workers(**options: object) -> list[list[int]]:
    return list(torch.utils.data.DataLoader(range(2), num_workers=2, collate_fn=mask, **options))


torch.ones(256, 256) @ torch.ones(256, 256)
parts = me.split(2)
report = {
    "rank": me.rank,
    "cpus": me.cpus,
    "gpu": me.gpus[0].id,
    "findings": findings,
    "threads": [sorted(os.sched_getaffinity(int(id))) for id in os.listdir("/proc/self/task")],
    "workers": masks_of_workers(),
    "parts": [part.cpus for part in parts],
    "bound_workers": masks_of_workers(worker_init_fn=lambda index: parts[index].apply()),
}
print(json.dumps(report) + "\n", end="")
