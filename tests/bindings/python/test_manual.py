"""The manual's Python examples, exactly as printed."""

from __future__ import annotations

import doctest
import re
from collections.abc import Callable

import pytest
from support import SOURCE, Installation, two_cores

PAGES = "\n".join((SOURCE / page).read_text() for page in ("README.md", "docs/python.md"))


def blocks(language: str) -> list[str]:
    found = re.findall(rf"^```{language}\n(.*?)^```", PAGES, re.MULTILINE | re.DOTALL)
    assert found
    return list(dict.fromkeys(found))


def test_sessions_print_what_they_show() -> None:
    session = doctest.DocTestParser().get_doctest("\n".join(blocks("pycon")), {}, "docs", None, 0)
    failed, attempted = doctest.DocTestRunner().run(session)
    assert failed == 0 < attempted


@pytest.mark.wheel
@two_cores
@pytest.mark.parametrize("script", blocks("python"), ids=lambda script: script.split("\n")[0])
def test_scripts_run(
    script: str, installed: Callable[[str], Installation], request: pytest.FixtureRequest
) -> None:
    """A script's first line is a comment with the command that starts it."""
    match = re.match(r"# ((\w+) .*?(\w+\.py))\n", script)
    assert match
    line, launcher, file = match.groups()
    if "torch.cuda" not in script:  # The tests' torch has no CUDA.
        request.getfixturevalue("driver")
    base = {"torchrun": "torch", "mpirun": "openmpi", "python": "python-oldest"}[launcher]
    installation = installed(base)
    (installation.folder / file).write_text(script)
    output = installation.shell(line)
    assert "print(" not in script or re.search(r"rank \d", output)
