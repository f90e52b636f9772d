"""A person's games in a results file, so that `replay`, `review` and `report` take them."""

import secrets
from collections.abc import Mapping
from pathlib import Path

from msgspec.structs import replace

from arena.errors import InputError
from arena.records.record import GameRecord
from arena.records.terms import Terms
from arena.results.store import database
from arena.results.store.reader import open_results
from arena.results.store.setup import Setup
from arena.results.store.writer import open_store
from arena.tournament.config.settings import Tournament


def next_game(settings: Tournament, path: Path | None) -> tuple[Terms, int]:
    """Return the terms and the set number of a person's next game.

    If the file has games, the next uses its seed, and the set after its last. Raises InputError if
    the file is a tournament's, or was played on other terms.
    """
    seed = settings.seed or secrets.token_hex(32)
    terms = Terms(settings.rules, settings.clock, seed, is_casual=True)
    if not (path and database.has_results(path)):
        return terms, 0
    with open_results(path) as results:
        stored, played = results.terms, max(results.ids(counted_only=False), default=0)
    if not stored.is_casual:
        raise InputError(f"{path} holds a tournament's games. Give --out another file.")
    if stored != replace(terms, seed=settings.seed or stored.seed):
        raise InputError(f"{path} has another seed, clock or rules. Give --out another file.")
    return stored, played


def save_game(path: Path, terms: Terms, record: GameRecord, paths: Mapping[str, str]) -> None:
    """Add a game to a results file, creating the file if need be.

    `paths` name the bots, as in `Setup`. The caller holds the file's lock, if it is shared.
    """
    if not database.has_results(path):
        database.create(path, terms, Setup("Your games"))
    with open_store(path) as store:
        pairing, setup = record.key.pairing, store.setup
        entrants = tuple(dict.fromkeys([*setup.entrants, *pairing.entrants]))
        store.enter(replace(setup, entrants=entrants, paths={**setup.paths, **paths}), replan=False)
        store.reserve(pairing, range(0))
        store.add(pairing, [record])
        store.commit()
