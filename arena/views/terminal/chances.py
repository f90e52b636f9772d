"""A reviewed game's chance of winning, as a graph in text."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from arena.review.judgement import Judgement
from arena.text import count
from arena.views.terminal.style import bold, can_show, faint

_COLUMNS, _ROWS = 72, 4
_BLOCKS, _LETTERS = " ▁▂▃▄▅▆▇█", " ...:::##"


def chances_text(judged: Iterable[Judgement], teams: Sequence[str]) -> list[str]:
    """Return a graph for each team that was reviewed."""
    valued = (judgement for judgement in judged if judgement.chance is not None)
    found = sorted(valued, key=lambda judgement: (judgement.seat % len(teams), judgement.number))
    by_team = groupby(found, lambda judgement: judgement.seat % len(teams))
    return [_graph(teams[team], list(judgements)) for team, judgements in by_team]


def _graph(team: str, judged: list[Judgement]) -> str:
    blocks = _BLOCKS if can_show(_BLOCKS) else _LETTERS
    steps, size = len(blocks) - 1, -(-len(judged) // _COLUMNS)
    columns = [judged[start : start + size] for start in range(0, len(judged), size)]
    means = [sum(judgement.chance or 0 for judgement in column) / len(column) for column in columns]
    heights = [mean * _ROWS * steps for mean in means]
    mistakes = count(sum(bool(judgement.proof) for judgement in judged), "mistake")
    lines = [bold(f"The chance of winning, for {team}") + f", with {mistakes} marked ?"]
    for row in reversed(range(_ROWS)):
        bars = "".join(
            blocks[max(0, min(steps, round(height) - row * steps))] for height in heights
        )
        lines.append(f"  {faint(f'{(row + 1) / _ROWS:4.0%}')} {bars}".rstrip())
    marks = "".join(
        "?" if any(judgement.proof for judgement in column) else " " for column in columns
    )
    numbers = ""
    for place, column in enumerate(columns):
        is_new = not place or column[0].hand != columns[place - 1][0].hand
        if is_new and (not place or len(numbers) < place):
            numbers = numbers.ljust(place) + str(column[0].hand)
    return "\n".join([*lines, f"       {marks}".rstrip(), faint(f"  hand {numbers}")])
