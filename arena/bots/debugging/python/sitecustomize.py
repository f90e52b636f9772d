"""The start-up hook for a Python bot under `--debug`. The bot's own input and output carry the
protocol, so pdb gets the arena's input and the standard error instead."""

from __future__ import annotations

import os
import pdb
import sys
from typing import Any


class _Keyboard:
    """The arena's input, for pdb. It never reads past a line, since the bot's other seat may want
    the next."""

    def readline(self) -> str:
        name = os.environ["ARENA_KEYBOARD"]  # a descriptor's number, or a device
        source = int(name) if name.isdigit() else name
        with open(source, "rb", buffering=0, closefd=source is name) as keys:
            return keys.readline().decode(errors="replace")


class _Pdb(pdb.Pdb):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        if not (arguments or options.get("stdin")):
            options.update(stdin=_Keyboard(), stdout=sys.__stderr__, nosigint=True)
        super().__init__(*arguments, **options)


if "ARENA_KEYBOARD" in os.environ:
    pdb.Pdb = _Pdb  # type: ignore[misc]
