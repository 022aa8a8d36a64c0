from __future__ import annotations

import ctypes.util
import os
import shutil
from pathlib import Path

import pytest
from support import CPUS, GPUS, result_of, run, start, two_cores

import rankfit


def frontier_rank() -> rankfit.Placement:
    """It has the seven cores of CPUs 1-7 and 65-71."""
    return rankfit.plan(8, "preset:frontier", reserve=0)[4]


def test_parts_are_whole_cores_while_there_are_enough() -> None:
    me = frontier_rank()
    parts = me.split(3)
    assert [part.cpus for part in parts] == [(1, 2, 3, 65, 66, 67), (4, 5, 68, 69), (6, 7, 70, 71)]
    assert [part.cores for part in parts] == [3, 2, 2]
    assert {(part.rank, part.gpus, part.nics) for part in parts} == {(me.rank, me.gpus, me.nics)}
    assert [part.cpus for part in parts[1].split(2)] == [(4, 68), (5, 69)]
    assert parts[0].env({})["OMP_NUM_THREADS"] == "3"


@pytest.mark.parametrize("count", range(1, 31))
def test_parts_use_every_cpu_and_share_as_little_as_they_can(count: int) -> None:
    me = frontier_rank()
    held = [cpu for part in me.split(count) for cpu in part.cpus]
    assert set(held) == set(me.cpus)
    assert len(held) == max(count, len(me.cpus))
    assert max(map(held.count, me.cpus)) - min(map(held.count, me.cpus)) <= 1


def test_a_part_has_the_memory_beside_its_own_cores() -> None:
    whole = rankfit.plan(1, "preset:frontier", gpus_per_rank="all")[0]
    assert [(part.numa, part.memory_nodes) for part in whole.split(2)] == [
        ((0, 1), (0, 1)),
        ((2, 3), (2, 3)),
    ]


@pytest.mark.parametrize("count", [0, -1, 2**40])
def test_a_bad_count_of_parts_is_refused(count: int) -> None:
    with pytest.raises(rankfit.Error, match="splits into 1 to"):
        frontier_rank().split(count)


def test_the_environment_is_whole_and_follows_the_options() -> None:
    before = dict(os.environ)
    assert frontier_rank().env()["PATH"] == os.environ["PATH"]
    assert os.environ == before
    base = {"KEPT": "\udcff=", "CUDA_VISIBLE_DEVICES": "1", "OMP_NUM_THREADS": "2"}
    env = frontier_rank().env(base, set=["omp", "ofi"])
    assert (env["KEPT"], env["OMP_NUM_THREADS"], env["OMP_PLACES"]) == ("\udcff=", "2", "cores")
    assert (env["ROCR_VISIBLE_DEVICES"], env["FI_CXI_DEVICE_NAME"]) == ("4", "cxi2")
    assert "CUDA_VISIBLE_DEVICES" not in env
    planned = rankfit.plan(8, "preset:frontier", omp_threads="cpus")[0]
    assert planned.env(base)["OMP_NUM_THREADS"] == "16"
    assert planned.env(base, omp_threads=5)["OMP_NUM_THREADS"] == "5"


@pytest.mark.usefixtures("driver")
@pytest.mark.parametrize("visible", [None, "3,1", "2"])
def test_a_child_sees_just_its_gpu(visible: str | None, monkeypatch: pytest.MonkeyPatch) -> None:
    if visible is None:
        monkeypatch.setenv("STAND_IN_GPUS", ",".join(sorted(GPUS)))
    else:
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", visible)
    plan = rankfit.plan(oversubscribe=True)
    for me in plan:
        # Later placements find a list that an earlier one has narrowed.
        for name, value in me.env().items():
            monkeypatch.setenv(name, value)
        assert rankfit.place(gpus_per_rank="all").gpus[0].id == me.gpus[0].id
        assert len(rankfit.place(gpus_per_rank="all").gpus) == 1


@two_cores
def test_apply_binds_every_thread() -> None:
    masks, wanted = result_of(
        start("""
        import os, threading
        threading.Thread(target=threading.Event().wait, daemon=True).start()
        me = rankfit.plan(2, gpus_per_rank=0)[1]
        assert me.apply() == ()
        threads = os.listdir("/proc/self/task")
        print(json.dumps([[sorted(os.sched_getaffinity(int(t))) for t in threads], me.cpus]))
        """)
    )
    assert masks == [wanted, wanted]
    assert len(wanted) < len(CPUS)


def test_apply_takes_the_memory_policy_of_the_placement_unless_it_is_given_one() -> None:
    policies = result_of(
        start("""
        def policy_after(findings):
            refused = [f.code for f in findings if f.code == "memory-refused"]
            return refused or open("/proc/self/numa_maps").readline().split()[1].split(":")[0]
        me = rankfit.place(mem="interleave")
        print(json.dumps([policy_after(me.apply()), policy_after(me.apply(mem="local"))]))
        """)
    )
    if policies[0] == ["memory-refused"]:
        pytest.skip("this system forbids memory policies")
    assert policies == ["interleave", "bind"]
    with pytest.raises(rankfit.Error, match="'near' is not one of"):
        frontier_rank().apply(mem="near")


@two_cores
@pytest.mark.parametrize("when", ["before", "after"])
def test_apply_finds_a_privately_loaded_openmp_runtime(when: str, tmp_path: Path) -> None:
    if not ctypes.util.find_library("gomp") or not shutil.which("cc"):
        pytest.skip("needs GCC's OpenMP runtime")
    # Wheels bundle it under such a name.
    copy = tmp_path / "libgomp-a34b3233.so.1"
    shutil.copy(run("cc", "-print-file-name=libgomp.so.1").strip(), copy)
    load = f"import ctypes; ctypes.CDLL({str(copy)!r})"
    process = start(f"""
        {load if when == "before" else ""}
        me = rankfit.plan(2, gpus_per_rank=0)[0]
        findings = me.apply()
        {load}
        print(json.dumps([finding.message for finding in findings + me.apply()]))
        """)
    messages = result_of(process)
    assert len(messages) == (2 if when == "before" else 0)
    assert all(f"will still run {len(CPUS)} threads on" in message for message in messages)
