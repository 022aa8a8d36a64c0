"""Binds too late, and prints what apply() says and where a forked process then runs."""

import json
import multiprocessing
import os

import torch

import rankfit

torch.ones(1024, 1024).sum()
me = rankfit.plan(2, gpus_per_rank=0)[0]
findings = {finding.code: finding.message for finding in me.apply()}
with multiprocessing.get_context("fork").Pool(1) as pool:
    forked = sorted(pool.apply(os.sched_getaffinity, (0,)))
print(json.dumps({"rank": 0, "cpus": me.cpus, "findings": findings, "forked": forked}))
