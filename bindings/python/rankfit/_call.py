"""One call into the library: its options, and the exceptions that arise while it runs."""

from __future__ import annotations

import os
from collections.abc import Callable, Generator, Iterable, Mapping
from typing import Union

from ._error import Error
from ._handle import OPTIONS, Handle, c_text
from ._library import Interrupted, library

OptionValue = Union[None, bool, int, str, "os.PathLike[str]", Iterable[Union[int, str]]]
"""The value of a keyword option. The library knows the names, and checks the values."""


def _as_text(value: object) -> str:
    if isinstance(value, (bytes, os.PathLike)):
        return os.fsdecode(value)
    if isinstance(value, Mapping):
        return ",".join(f"{name}={_as_text(item)}" for name, item in value.items())
    if isinstance(value, Iterable) and not isinstance(value, str):
        return ",".join(map(_as_text, value))
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _watch(raised: list[BaseException]) -> Generator[int, object, None]:
    """Tells the library whether to stop waiting.

    Python runs a signal's handler as soon as it runs any code again. A function would raise
    KeyboardInterrupt before it entered its `try`, and ctypes would drop that. A generator resumes
    inside it.
    """
    try:
        while not raised:
            yield 0
    except GeneratorExit:
        raise
    except BaseException as exception:
        raised.append(exception)
    while True:
        yield 1


class Call:
    """Holds the options. A bad one fails when the call is made, so that all ranks fail together."""

    def __init__(
        self,
        options: Mapping[str, object],
        create: Callable[..., int] = library.rankfit_options_create,
    ) -> None:
        self.options = Handle(OPTIONS, create)
        for name, value in options.items():
            if value is not None:
                self.set(name, value)
        self.raised: list[BaseException] = []
        """What callbacks have caught, since no exception can pass through the library."""
        watcher = _watch(self.raised)
        next(watcher)
        self._interrupted = Interrupted(watcher.send)
        library.rankfit_options_set_interrupt(self.options, self._interrupted, None)

    def set(self, name: str, value: object) -> None:
        library.rankfit_options_set(self.options, c_text(name), c_text(_as_text(value)))

    def make(self, prefix: str, function: Callable[..., int], *arguments: object) -> Handle:
        """Calls `function(*arguments, options, &handle)`."""
        try:
            handle = Handle(prefix, function, *arguments, self.options)
        except Error:
            if not self.raised:
                raise
        if self.raised:
            raise self.raised[0]
        return handle
