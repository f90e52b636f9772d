"""The requirements that a tournament must meet before it is opened to strangers."""

import re
from pathlib import Path

from msgspec.structs import replace

from arena.errors import InputError
from arena.results.store.reader import open_results
from arena.tournament.config.settings import Tournament
from arena.tournament.formats import check_table
from arena.tournament.play import refuse_other_terms

_RANDOM_SEED = re.compile("[0-9a-f]{64}")


def as_contest(tournament: Tournament) -> Tournament:
    check_table(tournament)
    objections = {
        "a typed `seed` could be guessed from a replay, so a contest makes its own. Remove it.": (
            tournament.seed is not None
        ),
        "every pairing starts from the same `deals`, so one replay would give them away. "
        "Remove them.": tournament.deals,
        "an uploaded bot would be in no team. Remove [teams].": tournament.teams,
        'a contest runs the code of strangers, so it needs the sandbox. Remove sandbox = "off".': (
            tournament.limits.sandbox == "off"
        ),
    }
    for objection, applies in objections.items():
        if applies:
            raise InputError(f"{tournament.source}: {objection}")
    return replace(tournament, limits=replace(tournament.limits, sandbox="required"))


def resumable_seed(tournament: Tournament, path: Path) -> str:
    """Return a results file's seed. Raises InputError if the contest can't go on in that file."""
    with open_results(path) as results:
        terms, setup = results.terms, results.setup
    if not _RANDOM_SEED.fullmatch(terms.seed):
        raise InputError(
            f"{path} was played on a typed seed, which could be guessed from a replay. "
            "Move it away, or choose another --out."
        )
    way_out = f"Put {tournament.source} back as it was. Or move the file away, and give --new-seed,"
    refuse_other_terms(tournament, terms, setup, path, way_out)
    return terms.seed
