"""A panel's results with numbers for its entrants' names, to be published.

A panel's deals don't depend on who the entrant is, so the games still verify.
"""

import random
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import count

from msgspec.structs import replace

from arena.records.key import Entrant, Pairing
from arena.records.record import GameRecord
from arena.results.store.reader import Results
from arena.results.store.rows import as_json
from arena.results.store.schema import TABLES
from arena.results.store.setup import Setup, Unranked
from arena.results.store.writer import Store
from arena.spades.layout import Layout


@contextmanager
def anonymous(results: Results) -> Iterator[Results]:
    """Yield an anonymous copy of the games that count.

    The copy's file has no name, so it can't be left behind. Games are numbered afresh, since their
    ids follow the order of entry, which is the roster's.
    """
    setup, layout = results.setup, results.terms.layout
    pairings: dict[str, list[tuple[int, Pairing]]] = defaultdict(list)
    house_bots = set(setup.house)
    for number, pairing, _ in results.by_pairing():
        entrant, *opponents = pairing.entrants
        pairings[entrant.name].append((number, pairing))
        house_bots.update(opponent.name for opponent in opponents)
    students = list(set(setup.names) - house_bots)
    random.SystemRandom().shuffle(students)
    unused = (name for n in count(1) if (name := f"entrant-{n}") not in house_bots)
    aliases = dict(zip(students, unused, strict=False))

    with closing(sqlite3.connect("")) as connection:
        connection.executescript(TABLES)
        meta = {"terms": as_json(results.terms), "setup": as_json(_setup(setup, aliases))}
        connection.executemany("INSERT INTO meta VALUES (?, ?)", meta.items())
        copy, ids = Store(connection, results.path), count(1)
        for name in [*students, *sorted(house_bots)]:
            for number, old in pairings[name]:
                new = Pairing(((_entrant(old.entrants[0], aliases),), *old.sides[1:]))
                copy.reserve(new, range(0))
                records = results.only([number]).records()
                copy.add(new, (_record(record, next(ids), new, layout) for record in records))
                copy.commit()
        yield copy


def _entrant(entrant: Entrant, aliases: dict[str, str]) -> Entrant:
    alias = aliases.get(entrant.name)
    return Entrant(alias, 1, (alias,), series=entrant.series) if alias else entrant


def _setup(setup: Setup, aliases: dict[str, str]) -> Setup:
    unranked = (Unranked(aliases.get(entrant.name, entrant.name), "") for entrant in setup.unranked)
    return replace(
        setup,
        anchor=setup.anchor and aliases.get(setup.anchor, setup.anchor),
        entrants=tuple(sorted(_entrant(entrant, aliases) for entrant in setup.entrants)),
        left_out={
            aliases.get(name, name): packages for name, packages in sorted(setup.left_out.items())
        },
        unranked=tuple(sorted(unranked, key=lambda entrant: entrant.name)),
    )


def _record(record: GameRecord, game_id: int, pairing: Pairing, layout: Layout) -> GameRecord:
    key = replace(record.key, pairing=pairing)
    faults = [replace(fault, bot=key.seats(layout)[fault.seat]) for fault in record.faults]
    return replace(record, id=game_id, key=key, faults=faults)
