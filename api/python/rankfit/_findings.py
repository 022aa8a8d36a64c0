"""Findings, and their way into logging."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple

logger = logging.getLogger("rankfit")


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
        level = logging.WARNING if finding.severity == "warning" else logging.INFO
        logger.log(
            level, "%s%s: %s", speaker, finding.code, finding.message, extra={"finding": finding}
        )
