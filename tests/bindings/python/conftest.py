from __future__ import annotations

import functools
import os
import sys
from collections.abc import Callable
from pathlib import Path

import pytest
from support import GPUS, SOURCE, Installation, run


@pytest.fixture(autouse=True)
def _plain_environment(monkeypatch: pytest.MonkeyPatch) -> None:
    for name in "RANKFIT_TOPOLOGY", "RANKFIT_OPTIONS", "CUDA_VISIBLE_DEVICES", "OMP_NUM_THREADS":
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("RANKFIT_CONFIG", "")  # no defaults of this machine's site


@pytest.fixture
def driver(monkeypatch: pytest.MonkeyPatch, tmp_path: Path) -> Path:
    """Four GPUs behind a stand-in driver. The file gains a line each time that it starts."""
    monkeypatch.setenv("RANKFIT_TOPOLOGY", "preset:juwels-booster")
    monkeypatch.setenv("LD_LIBRARY_PATH", os.environ["DRIVER"])
    monkeypatch.setenv("STAND_IN_GPUS", ",".join(GPUS))
    monkeypatch.setenv("STAND_IN_LOG", str(tmp_path / "starts"))
    return tmp_path / "starts"


@pytest.fixture(scope="session")
def wheel(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("dist")
    env = {**os.environ, "PYTHON": sys.executable}
    return Path(run(SOURCE / "tools/wheel.sh", os.environ["BUILD"], folder, env=env).strip())


@pytest.fixture(scope="session")
def installed(
    wheel: Path, tmp_path_factory: pytest.TempPathFactory
) -> Callable[[str], Installation]:
    """The wheel, installed on the Python of an environment in tools/conda.sh."""

    @functools.cache
    def install(base: str) -> Installation:
        installation = Installation(base, tmp_path_factory.mktemp(base))
        installation.install(wheel)
        return installation

    return install
