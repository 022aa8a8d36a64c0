from __future__ import annotations

import multiprocessing
import os
import signal
import subprocess
import time
from pathlib import Path
from typing import Any

import pytest
from support import CPUS, GPUS, result_of, start, two_cores

import rankfit


def start_rank(local_rank: int, code: str, **variables: str) -> subprocess.Popen[str]:
    """One of the two ranks on the second node of a job, with torchrun's variables."""
    return start(
        code,
        LOCAL_RANK=str(local_rank),
        LOCAL_WORLD_SIZE="2",
        RANK=str(2 + local_rank),
        WORLD_SIZE="4",
        TORCHELASTIC_RUN_ID=str(os.getpid()),
        **variables,
    )


def results_of_ranks(code: str, **variables_of_last: str) -> list[Any]:
    ranks = [start_rank(0, code), start_rank(1, code, **variables_of_last)]
    return [result_of(rank) for rank in ranks]


@two_cores
@pytest.mark.usefixtures("driver")
def test_a_launchers_ranks_divide_the_node() -> None:
    first, second = results_of_ranks("""
        import os
        me = rankfit.place(cpus="divide")
        before = rankfit.audit(ordinals=[me.gpus[0].ordinal])
        me.apply()
        after = rankfit.audit(ordinals=[me.gpus[0].ordinal])
        assert after.ranks[me.local_rank].gpus[0][:2] == me.gpus[0][:2]
        assert rankfit.place(cpus="divide").cpus == me.cpus
        assert after.now == after.best, after.to_json()
        print(json.dumps({**json.loads(me.to_json()), "mask": sorted(os.sched_getaffinity(0)),
                          "visible": me.env(gpu_names="uuid")["CUDA_VISIBLE_DEVICES"].split(","),
                          "exclusive": [before.now.exclusive_ranks, after.now.exclusive_ranks]}))
        """)
    assert [(me["rank"], me["local_rank"]) for me in (first, second)] == [(2, 0), (3, 1)]
    assert not set(first["cpus"]) & set(second["cpus"])
    assert first["gpus"][0]["id"] != second["gpus"][0]["id"]
    for me in first, second:
        gpu = me["gpus"][0]
        assert me["mask"] == me["cpus"]
        assert GPUS[gpu["ordinal"]] == gpu["id"]
        assert me["visible"][me["local_rank"]] == gpu["uuid"]
        assert me["exclusive"] == [0, 2]
        assert all(me["rank"] in finding["ranks"] for finding in me["findings"])


@pytest.mark.usefixtures("driver")
@pytest.mark.parametrize(
    ("variables", "kind", "words"),
    [
        ({"STAND_IN_FAILURE": "999"}, "device", "cuInit"),
        ({"CUDA_VISIBLE_DEVICES": ""}, "device", "a GPU is required"),
        ({"NICS": "many"}, "input", "nics_per_rank: 'many'"),
    ],
)
def test_one_ranks_failure_is_every_ranks(variables: dict[str, str], kind: str, words: str) -> None:
    code = """
        import os
        try:
            rankfit.place(nics_per_rank=os.environ.get("NICS"), require_gpu=True)
        except rankfit.Error as error:
            print(json.dumps([error.kind, error.rank, str(error)]))
        """
    first, second = results_of_ranks(code, **variables)
    assert first == second
    assert first[:2] == [kind, 1]
    assert words in first[2]


def test_a_rank_that_never_comes_is_named() -> None:
    with pytest.raises(rankfit.Error, match="rank 1") as caught:
        rankfit.place(local_rank=0, local_size=2, job_id=f"alone {os.getpid()}", timeout=1)
    assert caught.value.kind == "transport"


def test_errors_name_keywords_and_not_flags() -> None:
    with pytest.raises(rankfit.Error, match="local_rank and local_size are both needed"):
        rankfit.place(local_size=2)


def wait_until_blocked(process: subprocess.Popen[str]) -> None:
    """It has printed a line just before its call, and sleeps only inside that."""
    assert process.stdout is not None
    process.stdout.readline()
    while Path(f"/proc/{process.pid}/stat").read_text().rpartition(") ")[2][0] not in "SZ":
        time.sleep(0.01)


@pytest.mark.parametrize(
    ("number", "name"), [(signal.SIGINT, "KeyboardInterrupt"), (signal.SIGTERM, "SystemExit")]
)
def test_a_signals_exception_ends_the_wait_for_other_ranks(number: int, name: str) -> None:
    code = """
        import signal, sys
        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        try:
            print(flush=True)
            rankfit.place(timeout=3600)
        except BaseException as exception:
            print(json.dumps(type(exception).__name__))
        """
    process = start_rank(0, code)
    wait_until_blocked(process)
    process.send_signal(number)
    assert result_of(process) == name


def test_ctrl_c_ends_the_wait_for_a_driver(driver: Path) -> None:
    os.mkfifo(driver)  # The stand-in hangs when it opens its log.
    process = start("""
        import os, signal
        signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            print(flush=True)
            rankfit.place()
        except KeyboardInterrupt:
            try:
                os.wait()
            except ChildProcessError:
                print(json.dumps("no child is left"))
        """)
    wait_until_blocked(process)
    process.send_signal(signal.SIGINT)
    assert result_of(process) == "no child is left"


def test_the_caller_gets_no_driver_thread_or_descriptor(driver: Path) -> None:
    state = result_of(
        start("""
        import os, sys
        descriptors = os.listdir("/proc/self/fd")
        for me in rankfit.place(), rankfit.near(1), rankfit.plan(1)[0], rankfit.audit().ranks[0]:
            assert me.gpus
            me.apply()
        print(json.dumps(["libcuda" in open("/proc/self/maps").read(),
                          len(os.listdir("/proc/self/task")),
                          os.listdir("/proc/self/fd") == descriptors,
                          sorted({"torch", "mpi4py", "typing_extensions"} & set(sys.modules))]))
        """)
    )
    assert state == [False, 1, True, []]
    assert driver.read_text() == "started\n" * 4


def test_no_driver_is_asked_for_ranks_that_want_no_gpu(driver: Path) -> None:
    me = rankfit.place(gpus_per_rank=0)
    assert (me.rank, me.local_rank, list(me.cpus), me.gpus) == (0, 0, CPUS, ())
    assert not driver.exists()


@pytest.mark.usefixtures("driver")
def test_near_takes_any_name_of_a_gpu(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "3,2")
    me = rankfit.near(1)
    uuid = me.gpus[0].uuid or ""
    assert me.gpus[0][:2] == (GPUS[2], 1)
    for name in "1", "cuda:1", uuid, uuid[:12], uuid[4:].upper(), GPUS[2], "00000000:C4:00.0":
        assert rankfit.near(name) == me
    for bad, words in (2, "sees 2 GPUs"), (-1, "sees 2"), ("GPU-", "several"), (GPUS[0], "none"):
        with pytest.raises(rankfit.Error, match=words):
            rankfit.near(bad)


def test_what_is_no_communicator_is_a_type_error() -> None:
    with pytest.raises(TypeError, match="mpi4py communicator, not int"):
        rankfit.place(8)  # type: ignore[arg-type]


def _codes_of_worker(_: int) -> list[str]:
    return [finding.code for finding in rankfit.place().findings]


@pytest.mark.usefixtures("driver")
def test_workers_of_a_pool_that_are_each_placed_alone_are_warned() -> None:
    assert "workers-stacked" not in _codes_of_worker(0)
    with multiprocessing.get_context("spawn").Pool(2) as pool:
        assert all("workers-stacked" in codes for codes in pool.map(_codes_of_worker, range(2)))


@pytest.mark.usefixtures("driver")
def test_torchruns_workers_are_warned_when_their_node_has_lost_a_gpu() -> None:
    code = "print(json.dumps([finding.code for finding in rankfit.place().findings]))"
    job = {"TORCHELASTIC_RUN_ID": "1", "MASTER_PORT": str(os.getpid()), "LOCAL_WORLD_SIZE": "2"}
    workers = [start(code, **job, LOCAL_RANK=rank, CUDA_VISIBLE_DEVICES="0") for rank in "01"]
    assert all("workers-stacked" in result_of(worker) for worker in workers)
