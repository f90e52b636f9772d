"""Finding which of an entrant's stored revisions is the one that plays now.

A revision covers all that plays: its bots' files, their tables, every file that those name, and
the versions of their packages. A revision that is entered again has its old number and its games.
"""

import hashlib
import secrets
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import msgspec

from arena.bots.field import Field
from arena.bots.packages.needs import Installed
from arena.bots.source.entry import Entry
from arena.bots.source.fingerprint import is_output, of_bot
from arena.errors import InputError
from arena.records.key import Entrant
from arena.results.store.database import has_results
from arena.results.store.reader import open_results
from arena.results.store.revision import Played, Revision, versions_in
from arena.results.store.writer import Store
from arena.tournament.changed_inputs import changed_text
from arena.tournament.config.settings import Tournament
from arena.tournament.take_over import TakeOver


def stored_versions(paths: Iterable[Path]) -> dict[str, list[Installed]]:
    """Return the packages that bots have played with in these files. A later file overrides."""
    versions: dict[str, list[Installed]] = {}
    for path in filter(has_results, paths):
        with open_results(path) as results:
            versions |= versions_in(results)
    return versions


def entrants_of(
    tournament: Tournament, field: Field, store: Store, warn: Callable[[str], None]
) -> tuple[Entrant, ...]:
    """Return the entrants whose bots are ready, and store those revisions that are new."""
    entries = {entry.name: entry for entry in tournament.entries}
    take_over = TakeOver(tournament, field, store, warn)
    entrants, changed = [], set[str]()
    for name, names in tournament.lineups.items():
        if not all(bot in field.bots or bot in field.functions for bot in names):
            continue
        if any(bot in field.functions for bot in names):
            revision = _of_functions(
                name, [entries[bot] for bot in names], field, tournament, store
            )
        else:
            lineup, bots = [entries[bot] for bot in names], [_played(field, bot) for bot in names]
            fingerprint = _fingerprint(lineup, bots)
            if not (known := store.revision_of(name, fingerprint)):
                stored, inputs = _but_for_inputs(store.revisions(name), lineup, bots)
                changed.update(inputs)
                kept = stored or take_over.revision_for(name, names)
                known = kept or _new_revision(name, tournament, store)
                store.set_revision(name, known._replace(fingerprint=fingerprint, bots=bots))
            revision = known
        entrants.append(Entrant(name, revision.number, names, revision.first_name, revision.series))
    if changed:
        warn(changed_text(changed, "since the stored games"))
    return tuple(entrants)


def _new_revision(name: str, tournament: Tournament, store: Store) -> Revision:
    series = "" if name in tournament.house or tournament.keeps_deals else store.series
    return Revision(store.next_revision(name), "", None, series=series)


def _of_functions(
    name: str, lineup: Sequence[Entry], field: Field, tournament: Tournament, store: Store
) -> Revision:
    """Return the revision of an entrant that has a function in it.

    A function may read any variable, so only its `version` can show that it is unchanged. Without
    one, its stored games could neither be added to nor be set aside unasked."""
    programs = [entry for entry in lineup if not entry.function]
    versions = [entry.version for entry in lineup if entry.function]
    parts = [versions, _fingerprint(programs, [_played(field, entry.name) for entry in programs])]
    fingerprint = hashlib.sha256(msgspec.json.encode(parts)).hexdigest()
    if not all(versions):
        fingerprint = secrets.token_hex()
        if not tournament.traits.keeps_old_revisions and any(store.of_entrant(name).listings()):
            raise InputError(
                f"{store.path} has games of {name}, and nothing shows whether that function has "
                "changed since. Give another `out`, or `fresh=True` to set that file aside. Or "
                'enter it as {"function": ..., "version": 1}, and raise that at each change.'
            )
    if not (revision := store.revision_of(name, fingerprint)):
        revision = _new_revision(name, tournament, store)._replace(fingerprint=fingerprint, bots=[])
        store.set_revision(name, revision)
    return revision


def _played(field: Field, name: str) -> Played:
    bot = field.bots[name]
    return Played(bot.program, bot.inputs, field.installed_for(name))


def _fingerprint(lineup: Sequence[Entry], bots: Sequence[Played]) -> str:
    parts = [
        (
            entry.name if len(lineup) > 1 else "",  # so that a lone bot can be renamed
            of_bot(bot.program, entry, list(bot.inputs.values())),
            [sorted(installed.versions.items()) for installed in bot.packages],
        )
        for entry, bot in zip(lineup, bots, strict=True)
    ]
    return hashlib.sha256(msgspec.json.encode([4, parts])).hexdigest()


def _but_for_inputs(
    revisions: Iterable[Revision], lineup: Sequence[Entry], bots: Sequence[Played]
) -> tuple[Revision | None, set[str]]:
    """Find the latest revision that differs only in the files that the tables name.

    Return that revision if the files have since been declared as outputs, so that declaring one
    loses no game. Otherwise return None, with the files that have changed.
    """
    for revision in revisions:
        if not revision.bots or len(revision.bots) != len(bots):
            continue
        pairs = list(zip(revision.bots, bots, strict=True))
        as_then = [Played(now.program, then.inputs, now.packages) for then, now in pairs]
        if _fingerprint(lineup, as_then) == revision.fingerprint:
            changed = {
                path
                for entry, (then, now) in zip(lineup, pairs, strict=True)
                for path, _ in then.inputs.items() ^ now.inputs.items()
                if not is_output(Path(path), entry)
            }
            return None if changed else revision, changed
    return None, set()
