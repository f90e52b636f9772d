"""Which of an entrant's stored revisions is the one that plays now.

The first release's fingerprints saw less of a bot than today's do. A revision that still has one
is taken over, once, by the bot that it stood for.
"""

import hashlib
import secrets
from collections import defaultdict
from collections.abc import Callable, Sequence

import msgspec
from msgspec.structs import replace

from arena.bots.bot import Bot
from arena.bots.field import Field
from arena.bots.source.finding import under_file_names
from arena.options import Message, Option
from arena.records.key import Entrant
from arena.results.store.reader import Results
from arena.results.store.writer import Store
from arena.text import listing
from arena.tournament.config.settings import Tournament


def as_known_to(results: Results, tournament: Tournament) -> Tournament:
    """With the names under which its bots have played there."""
    if tournament.teams or not any(entry.file_names for entry in tournament.entries):
        return tournament
    named = {entry.name for entry in tournament.entries}
    played = {entrant.name for entrant in results.finishers()} - named
    return replace(tournament, entries=under_file_names(tournament.entries, played))


def entrants_of(
    tournament: Tournament, field: Field, store: Store, warn: Callable[[str], None]
) -> tuple[Entrant, ...]:
    venvs = defaultdict(set)
    for bot in field.bots.values():
        venvs[bot.first_fingerprint].add(bot.venv)
    entrants = []
    for name, names in tournament.lineups.items():
        if any(each in field.functions for each in names):
            if all(each not in field.broken for each in names):
                # Nothing shows whether a function has changed, since it may read any variable.
                entrants.append(Entrant(name, store.revision(name, secrets.token_hex()), names))
                if entrants[-1].revision > 1 and tournament.format != "ladder":
                    warn(
                        f"{name} is a function, and may have changed. Its earlier games in this "
                        "file no longer count."
                    )
        elif all(each in field.bots for each in names):
            bots = [field.bots[each] for each in names]
            fingerprint = _digest([2, [(bot.name, bot.fingerprint) for bot in bots]])
            # Bots that differed only in their virtual environments all ran in one of them.
            is_sound = all(len(venvs[bot.first_fingerprint]) == 1 for bot in bots)
            if is_sound and not store.revision_of(name, fingerprint):
                _take_over(store, name, bots, fingerprint, warn)
            entrants.append(Entrant(name, store.revision(name, fingerprint), names))
    return tuple(entrants)


def _take_over(
    store: Store, name: str, bots: Sequence[Bot], fingerprint: str, warn: Callable[[str], None]
) -> None:
    revision = store.revision_of(name, _digest([(bot.name, bot.first_fingerprint) for bot in bots]))
    # One that never ran may only have lacked its packages, or a folder to write in.
    if revision and not store.never_ran(name, revision):
        store.set_fingerprint(name, revision, fingerprint)
        if uncounted := [path for bot in bots for path in bot.uncounted]:
            warn(
                Message(
                    f"{name}'s stored games are kept, though they don't record what "
                    f"{listing(uncounted)} held. If that has changed since, use ",
                    Option("fresh"),
                    ". Any later change will be noticed.",
                )
            )


def _digest(versions: object) -> str:
    return hashlib.sha256(msgspec.json.encode(versions)).hexdigest()
