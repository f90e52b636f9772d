"""Messages and progress bars. They go to standard error, and only results to standard output."""

import os
import stat
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, NoReturn, Self

from arena.text import printable
from arena.userfiles.writing import make_private

if TYPE_CHECKING:
    from tqdm import tqdm


def say(message: str) -> None:
    with suppress(BrokenPipeError):
        print(printable(message), file=sys.stderr)


def keep_output_private() -> None:
    """Make a redirected standard output private. Call this before printing a secret.

    The shell makes a file such as `> tokens.csv` readable by everyone.
    """
    make_private(sys.stdout.fileno())


def is_output_a_file() -> bool:
    return stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode)


class ProgressBar:
    """A bar with the time left, shown only on a terminal.

    If `status` is given, it shows a count of games and that text instead.
    """

    def __init__(self, shown: bool = True, status: Callable[[], str] | None = None) -> None:
        self._shown = shown and sys.stderr.isatty()
        self._status = status
        self._bar: tqdm[NoReturn] | None = None

    def update(self, done: int, total: int) -> None:
        if not self._shown:
            return
        if self._bar is None:
            from tqdm import tqdm

            tqdm.monitor_interval = 0
            timing = "{bar}| {n:,}/{total:,} games, {remaining} left, {rate_noinv_fmt}"
            self._bar = tqdm(
                initial=done,
                total=total,
                unit=" games",
                bar_format="{n:,} games, {desc}"
                if self._status
                else "{percentage:3.0f}%|" + timing,
                leave=False,
                miniters=0,
                smoothing=0,
                dynamic_ncols=True,
            )
        self._bar.total = total
        if self._status:
            self._bar.set_description_str(self._status(), refresh=False)
        self._bar.update(done - self._bar.n)

    def warn(self, message: str) -> None:
        if self._bar is not None:
            self._bar.clear()
        say(message)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()
