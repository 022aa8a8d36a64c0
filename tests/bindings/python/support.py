"""What the tests share."""

from __future__ import annotations

import json
import os
import shlex
import subprocess
import sys
import textwrap
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pytest

SOURCE = Path(os.environ["RANKFIT_SOURCE"])
PROGRAMS = Path(__file__).parent / "programs"
CPUS = sorted(os.sched_getaffinity(0))

# The GPUs of preset:juwels-booster, in an order of the driver's own.
GPUS = ["0000:84:00.0", "0000:03:00.0", "0000:c4:00.0", "0000:44:00.0"]


def core_count() -> int:
    folder = "/sys/devices/system/cpu/cpu{}/topology/thread_siblings_list"
    return len({Path(folder.format(cpu)).read_text() for cpu in CPUS})


two_cores = pytest.mark.skipif(core_count() < 2, reason="needs two cores")


def run(*words: object, env: Mapping[str, str] | None = None, cwd: Path | None = None) -> str:
    """The output of a command that must succeed. Status 77 skips the test."""
    command = [str(word) for word in words]
    done = subprocess.run(
        command, env=env, cwd=cwd, stdin=subprocess.DEVNULL, capture_output=True, text=True
    )
    if done.returncode == 77:
        pytest.skip(done.stdout + done.stderr)
    assert done.returncode == 0, f"{shlex.join(command)}\n{done.stdout}{done.stderr}"
    return done.stdout


def command_json(line: str) -> Any:
    return json.loads(run(os.environ["RANKFIT"], *shlex.split(line), "--format", "json"))


def start(code: str, **variables: str) -> subprocess.Popen[str]:
    """Another Python that has imported rankfit and json."""
    return subprocess.Popen(
        [sys.executable, "-c", "import json, rankfit\n" + textwrap.dedent(code)],
        env={**os.environ, **variables},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def result_of(process: subprocess.Popen[str]) -> Any:
    """The JSON that it printed."""
    output, errors = process.communicate(timeout=120)
    assert process.returncode == 0, errors
    return json.loads(output)


def conda_prefix(name: str) -> Path:
    script = 'source "$0/tools/conda.sh" && conda_environment "$1"'
    return Path(run("bash", "-c", script, SOURCE, name).strip())


class Installation:
    """A new virtual environment outside the checkout, on a conda environment's Python."""

    def __init__(self, base: str, folder: Path) -> None:
        self.base = conda_prefix(base)
        self.folder = folder
        self.python = folder / "bin/python"
        venv = ["-m", "venv", "--without-pip", "--system-site-packages", folder]
        run(self.base / "bin/python", *venv, env=self.variables())

    def install(self, *arguments: object) -> None:
        pip = [self.python, "-m", "pip", "--disable-pip-version-check"]
        # With conda's programs on the PATH, CMake would take its libraries for the system's.
        env = {**self.variables(), "PATH": os.environ["PATH"]}
        run(*pip, "install", "--no-index", *arguments, env=env)

    def variables(self) -> dict[str, str]:
        variables = {k: v for k, v in os.environ.items() if not k.startswith("PYTHON")}
        return {
            **variables,
            "PATH": f"{self.folder}/bin:{self.base}/bin:{variables['PATH']}",
            "PYTHON_EXEC": str(self.python),  # for torchrun's workers
            "OMPI_ALLOW_RUN_AS_ROOT": "1",
            "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
            "OMPI_MCA_pml": "ob1",
            "OMPI_MCA_btl": "self,sm",
            "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
            "UCX_TLS": "self,sm",
        }

    def shell(self, line: str, **variables: str) -> str:
        """Runs the line in the environment's folder, with no network but loopback."""
        loopback = SOURCE / "tests/rigs/loopback.sh"
        env = {**self.variables(), **variables}
        return run(loopback, "timeout", 300, "sh", "-c", line, env=env, cwd=self.folder)

    def reports(self, line: str, **variables: str) -> list[Any]:
        """The lines of JSON that a job's ranks print, in rank order."""
        lines = self.shell(line, **variables).splitlines()
        reports = [json.loads(text) for text in lines if text.startswith("{")]
        return sorted(reports, key=lambda report: report["rank"])
