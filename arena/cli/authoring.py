"""What the commands that run bots outside a tournament share."""

import os
from collections.abc import Sequence
from typing import Any

from arena.bots.source.entry import locate, missing
from arena.bots.source.finding import entry_at
from arena.cli import options
from arena.cli.output import say
from arena.errors import InputError
from arena.tournament.config.file import find_tournament, loose_tournament
from arena.tournament.config.settings import Tournament


def refuse_missing(bots: Sequence[str]) -> None:
    """A mistyped path is wrong input, and not a bot that fails."""
    for bot in bots:
        if not os.path.exists(path := locate(bot)) and entry_at(path, "bot").path == path:
            raise InputError(f"{bot}: {missing(path)}")


def settings_for(bots: Sequence[str], flags: dict[str, Any], as_class: bool = False) -> Tournament:
    """These bots, under the flags and any `--for`."""
    refuse_missing(bots)
    like = find_tournament(flags["like"]) if flags["like"] else None
    return loose_tournament(bots, options.overrides(flags), say, like, as_class)
