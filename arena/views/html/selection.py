"""Which games a report has replays of, when it has room for only some."""

from collections import Counter
from collections.abc import Sequence, Set
from typing import NamedTuple

from arena.text import count
from arena.views.html.catalogue import Catalogue, WholeSet

# A replay is a file of some 10 kB. This many take under a minute, and any static host takes them.
DEFAULT_REPLAYS = 2000


class Selection(NamedTuple):
    """`note` says what was left out, if anything was."""

    sets: list[WholeSet]
    note: str


def select_replays(catalogue: Catalogue, games: int, most: int, reviewed: Set[int]) -> Selection:
    """Whole sets, so that each replay can link to its other rotations: first those with a bot's
    first fault of a kind or with a review, and then every pairing's earliest, turn about. Each
    entrant's worst loss is among them, even where that makes more than `most`, unless that is 0."""
    wanted = catalogue.open_faults | reviewed
    worst = {line.game for line in catalogue.worst_losses.values()}
    room = most // len(catalogue.sets[0].games) if catalogue.sets else 0
    ranked = sorted(catalogue.sets, key=lambda s: (wanted.isdisjoint(s.games), s.number, s.games))
    first = worst | {each.games[0] for each in ranked[:room] if not wanted.isdisjoint(each.games)}
    ranked.sort(key=lambda each: first.isdisjoint(each.games))
    chosen = ranked[: most and max(room, sum(not first.isdisjoint(s.games) for s in ranked))]
    shown = sum(len(each.games) for each in chosen)
    whole = sum(len(each.games) for each in ranked)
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
    depth = min(each.number for each in left_out)
    beyond = Counter(each.number > depth for each in chosen if each.number >= depth)
    parts = [f"the first {count(depth, 'duplicate set')} of every pairing"] if depth else []
    if beyond[False]:
        parts.append(f"the {'next' if depth else 'first'} set of {count(beyond[False], 'pairing')}")
    if beyond[True]:
        later = count(beyond[True], "later set")
        parts.append(f"{later} with a bot's worst loss, its first fault of a kind, or a review")
    return f": {', and '.join(parts)}"
