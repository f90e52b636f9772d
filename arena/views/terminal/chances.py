"""A reviewed game's chance of winning, as a graph in text."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from arena.review.judgement import Judgement
from arena.text import count
from arena.views.terminal.style import bold, can_show, faint

_COLUMNS, _ROWS = 72, 4
_BLOCKS, _LETTERS = " ▁▂▃▄▅▆▇█", " ...:::##"


def chances_text(judged: Iterable[Judgement], teams: Sequence[str]) -> list[str]:
    """A graph for each team that was reviewed."""
    valued = (each for each in judged if each.chance is not None)
    found = sorted(valued, key=lambda each: (each.seat % len(teams), each.number))
    by_team = groupby(found, lambda each: each.seat % len(teams))
    return [_graph(teams[team], list(judgements)) for team, judgements in by_team]


def _graph(team: str, judged: list[Judgement]) -> str:
    blocks = _BLOCKS if can_show(_BLOCKS) else _LETTERS
    steps, size = len(blocks) - 1, -(-len(judged) // _COLUMNS)
    columns = [judged[start : start + size] for start in range(0, len(judged), size)]
    heights = [sum(j.chance or 0 for j in each) / len(each) * _ROWS * steps for each in columns]
    mistakes = count(sum(bool(each.proof) for each in judged), "mistake")
    lines = [bold(f"The chance of winning, for {team}") + f", with {mistakes} marked ?"]
    for row in reversed(range(_ROWS)):
        bars = "".join(blocks[max(0, min(steps, round(h) - row * steps))] for h in heights)
        lines.append(f"  {faint(f'{(row + 1) / _ROWS:4.0%}')} {bars}".rstrip())
    marks = "".join("?" if any(j.proof for j in each) else " " for each in columns)
    numbers = ""
    for place, each in enumerate(columns):
        is_new = not place or each[0].hand != columns[place - 1][0].hand
        if is_new and (not place or len(numbers) < place):
            numbers = numbers.ljust(place) + str(each[0].hand)
    return "\n".join([*lines, f"       {marks}".rstrip(), faint(f"  hand {numbers}")])
