"""Findings, and their way into logging."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple


class Finding(NamedTuple):
    """Something that the user should know. Match on the code; messages may be reworded."""

    code: str
    severity: Literal["note", "warning"]
    ranks: tuple[int, ...]
    message: str


def findings_in(document: Mapping[str, Any]) -> tuple[Finding, ...]:
    return tuple(
        Finding(entry["code"], entry["severity"], tuple(entry["ranks"]), entry["message"])
        for entry in document["findings"]
    )


def log(findings: Iterable[Finding], rank: int | None = None) -> None:
    """Logs warnings at WARNING and notes at INFO. Each record has the attribute `finding`."""
    speaker = "" if rank is None else f"rank {rank}: "
    for finding in findings:
        line = f"{speaker}{finding.code}: {finding.message}"
        log_line(line, is_warning=finding.severity == "warning", finding=finding)


def log_line(line: str, *, is_warning: bool = False, **attributes: object) -> None:
    # Importing logging is slow, and a program that has not done so has no handler for notes.
    if is_warning or "logging" in sys.modules:
        import logging

        level = logging.WARNING if is_warning else logging.INFO
        logging.getLogger("rankfit").log(level, line, extra=attributes)
