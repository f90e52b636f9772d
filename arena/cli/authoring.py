"""The code that is shared by the commands that run bots outside a tournament."""

import os
import shlex
from collections.abc import Sequence
from pathlib import Path

import msgspec

from arena.bots.bot import Bot
from arena.bots.field import ready_field, refuse_broken
from arena.bots.sandbox.launch import Launch
from arena.bots.source.entry import locate, missing
from arena.bots.source.finding import entry_at
from arena.bots.source.variants import variant_in
from arena.cli.flags import Flags, overrides_in
from arena.cli.output import say
from arena.errors import InputError
from arena.referee.ask import Question
from arena.results import paths
from arena.tournament.config.file import SiteTerms, find_tournament, loose_tournament
from arena.tournament.config.settings import Tournament
from arena.userfiles.writing import refuse_to_replace, writing_to
from protocol import messages
from protocol.messages import HELLO


def refuse_missing(bots: Sequence[str]) -> None:
    """Raise InputError if a bot's path is missing. That is wrong input, and not a failed bot."""
    for bot in bots:
        path = locate(bot)
        is_there = os.path.exists(path) or variant_in(bot)
        if not is_there and entry_at(path, "bot").path == path:
            raise InputError(f"{bot}: {missing(path)}")


def settings_for(bots: Sequence[str], flags: Flags, as_class: bool = False) -> Tournament:
    """Return the settings for these bots, from the flags and any `--for`."""
    refuse_missing(bots)
    return loose_tournament(bots, overrides_in(flags), say, like_of(flags["like"]), as_class)


def like_of(text: str | None) -> Path | SiteTerms | None:
    """Find what `--for` names: a tournament file, or a site."""
    if text and "://" in text:
        from arena.web.terms import fetch_terms  # here, so that no other command waits for it

        return fetch_terms(text)
    return find_tournament(text) if text else None


def ready_bot(settings: Tournament, *hidden: Path) -> tuple[Bot, Launch]:
    """Build the first entry, to run with the results and anything `hidden` out of its sight."""
    entries, secrets = settings.entries[:1], [*settings.secrets, *hidden, paths.FOLDER]
    field = ready_field(entries, settings.limits, secrets, say)
    refuse_broken(entries, field)
    field.tell_notes(say)
    return field.bots[entries[0].name], field.launches[entries[0].name]


def save_input(path: Path, questions: Sequence[Question]) -> None:
    """Write all the lines that a bot would be sent. Only an earlier such file is replaced."""
    lines = [msgspec.json.encode(HELLO)]
    for number, (opening, request, _) in enumerate(questions, 1):
        asked = msgspec.convert(request | {"id": number}, messages.Request)
        lines += map(msgspec.json.encode, (opening, asked))
    refuse_to_replace(path, lines[0])
    with writing_to(path):
        path.write_bytes(b"\n".join([*lines, b""]))
    say(f"Its input is in {path}. Run the bot with: COMMAND < {shlex.quote(str(path))}")
