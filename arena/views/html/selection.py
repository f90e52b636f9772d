"""The choice of games that a report has replays of, when it has room for only some."""

from collections.abc import Sequence, Set
from typing import NamedTuple

from arena.text import count
from arena.views.html.catalogue import Catalogue, WholeSet

# A replay is a file of some 10 kB. This many take under a minute, and any static host takes them.
DEFAULT_REPLAYS = 2000


class Selection(NamedTuple):
    """The sets that get replays, and a `note` on what was left out, if anything was."""

    sets: list[WholeSet]
    note: str


def select_replays(catalogue: Catalogue, games: int, most: int, reviewed: Set[int]) -> Selection:
    """Choose about `most` games to have replays.

    Whole sets are chosen, so that each replay can link to its other rotations. First come the sets
    with a review, or with a bot's first fault of a kind. Then come the earliest sets of every
    pairing, in turn. Each entrant's worst loss is always included, even if that makes more than
    `most`, unless `most` is 0.
    """
    wanted = catalogue.open_faults | reviewed
    worst = {line.game for line in catalogue.worst_losses.values()}
    room = most // len(catalogue.sets[0].games) if catalogue.sets else 0
    ranked = sorted(
        catalogue.sets,
        key=lambda whole_set: (
            wanted.isdisjoint(whole_set.games),
            whole_set.number,
            whole_set.games,
        ),
    )
    first = worst | {
        whole_set.games[0] for whole_set in ranked[:room] if not wanted.isdisjoint(whole_set.games)
    }
    ranked.sort(key=lambda whole_set: first.isdisjoint(whole_set.games))
    needed = sum(not first.isdisjoint(whole_set.games) for whole_set in ranked)
    chosen = ranked[: max(room, needed)] if most else []
    shown = sum(len(whole_set.games) for whole_set in chosen)
    whole = sum(len(whole_set.games) for whole_set in ranked)
    sentences = []
    if shown < whole:
        sentences.append(
            f"This report has replays of {shown:,} of the {count(games, 'game')}"
            f"{_which(chosen, ranked[len(chosen) :])}. `arena report --replays N` writes more, "
            "and `arena replay GAME` shows any."
        )
    if whole < games:
        sentences.append(
            f"Replays of {count(games - whole, 'game')} are left out until the same deals have "
            "been played the other way round."
        )
    return Selection(chosen, " ".join(sentences))


def _which(chosen: Sequence[WholeSet], left_out: Sequence[WholeSet]) -> str:
    if not chosen:
        return ""
    depth = min(whole_set.number for whole_set in left_out)
    at_depth = sum(whole_set.number == depth for whole_set in chosen)
    beyond = sum(whole_set.number > depth for whole_set in chosen)
    parts = [f"the first {count(depth, 'duplicate set')} of every pairing"] if depth else []
    if at_depth:
        parts.append(f"the {'next' if depth else 'first'} set of {count(at_depth, 'pairing')}")
    if beyond:
        later = count(beyond, "later set")
        parts.append(f"{later} with a bot's worst loss, its first fault of a kind, or a review")
    return f": {', and '.join(parts)}"
