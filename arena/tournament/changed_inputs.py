"""Noticing that a file which a bot's table names has changed, as an undeclared output does."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from arena.bots.sandbox.mounts import Secrets
from arena.bots.source.fingerprint import stamps_of_inputs
from arena.results import paths
from arena.text import listing, shorten
from arena.tournament.config.settings import Tournament


class InputWatch:
    """A record of how the bots' input files stood when the watch was made."""

    def __init__(self, tournament: Tournament, out: Path) -> None:
        self._entries = [entry for entry in tournament.entries if not entry.function]
        self._holders = Secrets([*tournament.secrets, out, paths.FOLDER]).holders
        self._before = self._stamps()

    def _stamps(self) -> dict[Path, object]:
        stamps: dict[Path, object] = {}
        for entry in self._entries:
            with suppress(OSError):  # the error is reported when the bot is admitted
                stamps |= stamps_of_inputs(entry, self._holders)
        return stamps

    def tell_changes(self, warn: Callable[[str], None]) -> None:
        before, now = self._before, self._stamps()
        if changed := [path for path in before | now if before.get(path) != now.get(path)]:
            warn(changed_text(changed, "during this run"))


def changed_text(files: Iterable[object], when: str) -> str:
    return (
        f"{shorten(listing(sorted(map(str, files))), 500)} changed {when}. A bot that is given a "
        "changed file is a new revision, and its games are played again. If the bot itself writes "
        'there, add `outputs = ["PATH"]` to its table. On the command line, start its variant with '
        "`outputs=PATH`."
    )
