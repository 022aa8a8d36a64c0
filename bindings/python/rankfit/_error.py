"""The one exception of the package."""

from __future__ import annotations


class Error(Exception):
    """A failure of rankfit's. In a collective call, every rank raises the same one."""

    __module__ = "rankfit"  # for tracebacks

    kind: str
    """Such as "input", "topology", "device", "system", "preflight" or "transport"."""

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(kind, message)
        self.kind = kind

    def __str__(self) -> str:
        return str(self.args[1])

    @property
    def rank(self) -> int | None:
        """The lowest rank that failed in a collective call. Under a launcher it is a local rank."""
        word, _, number = str(self).partition(": ")[0].partition(" ")
        return int(number) if word == "rank" and number.isdecimal() else None
