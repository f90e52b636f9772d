"""Figures for a paper, as SVG, PNG or PDF. Matplotlib is an extra, and is loaded only here."""

import math
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from arena.errors import InputError
from arena.experiments.comparison import Comparison
from arena.experiments.tuning import Tuning
from arena.ratings.sequential import BOUND, Point
from arena.results.tables.standings import Standings
from arena.text import one_line, shorten
from arena.userfiles.writing import writing_to

_INK = "#14694a"
_MOST_ROWS, _MOST_POINTS = 300, 1000
_WIDE_FONTS = ("Noto Sans CJK JP", "Hiragino Sans", "Arial Unicode MS")
_STYLE: Any = {
    "text.parse_math": False,  # names are users' text
    "svg.fonttype": "none",
    "svg.hashsalt": "arena",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "savefig.dpi": 200,
}


def refuse_unless_drawable(path: Path) -> None:
    """Raise InputError unless a figure can be saved at this path.

    Call this before a run, so that the run does not end in a surprise.
    """
    if path.suffix.lower() not in (".svg", ".png", ".pdf"):
        raise InputError(f"A figure's name must end in .svg, .png or .pdf, and {path} does not.")
    if not path.absolute().parent.is_dir():
        raise InputError(f"There is no folder {path.parent}, for {path.name}.")
    if not find_spec("matplotlib"):
        raise InputError(
            'A figure needs the `plot` extra. In the arena\'s folder, run: pip install ".[plot]"'
        )


@contextmanager
def _figure(path: Path, width: float, height: float) -> Iterator[Any]:
    refuse_unless_drawable(path)
    import matplotlib
    from matplotlib.figure import Figure
    from matplotlib.font_manager import get_font_names

    fonts = [
        "DejaVu Sans",
        *(name for name in _WIDE_FONTS if name in get_font_names()),
        "sans-serif",
    ]
    with matplotlib.rc_context(_STYLE | {"font.family": fonts}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")  # an SVG's reader may have it
        figure = Figure((width, height), layout="constrained")
        yield figure
        with writing_to(path):
            figure.savefig(path, format=path.suffix.lower()[1:])


def _label(name: object) -> str:
    return shorten(one_line(str(name)), 48)


def draw_ratings(path: Path, standings: Standings) -> None:
    """Draw each entrant's rating and interval. An unbeaten or winless one has only one bound."""
    if not (rows := standings.standings[:_MOST_ROWS]):
        raise InputError("No game has been played, so there are no ratings to draw.")
    with _figure(path, 6.4, 1.2 + 0.28 * len(rows)) as figure:
        axes = figure.subplots()
        for place, row in enumerate(rows):
            low = row.elo if row.record == "winless" else row.elo_low
            high = row.elo if row.record == "unbeaten" else row.elo_high
            marker = {"unbeaten": ">", "winless": "<", None: "o"}[row.record]
            axes.plot([low, high], [place, place], color=_INK, alpha=0.5, linewidth=3)
            axes.plot(row.elo, place, marker, color=_INK)
        group = " (group {})" if standings.groups > 1 else ""
        labels = [_label(row.name) + group.format(row.group) for row in rows]
        axes.set_yticks(range(len(rows)), labels)
        axes.set(xlabel="Elo, with 95% intervals", ylim=(len(rows) - 0.5, -0.5))
        axes.grid(axis="x", alpha=0.3)
        figure.suptitle(f"{_label(standings.tournament)}: {standings.games:,} games")


def draw_course(path: Path, comparison: Comparison, course: Sequence[Point]) -> None:
    points = [*course[: -1 : 1 + len(course) // _MOST_POINTS], *course[-1:]]
    if not points:  # it ended before the test's first look
        doubt = comparison.elo_high - comparison.elo
        points = [Point(comparison.hands, comparison.llr, comparison.elo, doubt)]
    hands = [point.hands for point in points]
    with _figure(path, 6.4, 5) as figure:
        gain, evidence = figure.subplots(2, sharex=True)
        lows, highs = ([point.elo + side * point.doubt for point in points] for side in (-1, 1))
        gain.fill_between(hands, lows, highs, color=_INK, alpha=0.2, linewidth=0)
        gain.plot(hands, [point.elo for point in points], color=_INK)
        gain.errorbar(hands[-1], points[-1].elo, points[-1].doubt, marker="o", color=_INK)
        for level in (comparison.elo0, comparison.elo1):
            gain.axhline(level, color="grey", linestyle=":")
        # The first intervals are so wide that they would flatten all the rest.
        later = len(points) // 5
        shown = [*lows[later:], *highs[later:], comparison.elo0, comparison.elo1]
        gain.set(ylabel="Elo, with its 95% interval", ylim=(min(shown) - 5, max(shown) + 5))
        evidence.plot(hands, [point.llr for point in points], "o-", markevery=[-1], color=_INK)
        for level, verdict in ((BOUND, "stronger"), (-BOUND, "not stronger")):
            evidence.axhline(level, color="grey", linestyle="--")
            evidence.text(
                0.01, level, verdict, va="bottom", transform=evidence.get_yaxis_transform()
            )
        evidence.set(xlabel="Hands", ylabel="Log-likelihood ratio", ymargin=0.12)
        figure.suptitle(f"{_label(comparison.new)} against {_label(comparison.old)}", wrap=True)


def draw_tuning(path: Path, tuning: Tuning) -> None:
    columns = min(3, len(tuning.curves)) or 1
    rows = -(-len(tuning.curves) // columns) or 1
    with _figure(path, 0.6 + 3.2 * columns, 0.8 + 2.8 * rows) as figure:
        for number, curve in enumerate(tuning.curves, 1):
            axes = figure.add_subplot(rows, columns, number)
            marks = [tuning.start[curve.name], tuning.best[curve.name]]
            places: list[Any] = list(curve.values)
            elo, low, high = (
                [
                    value if is_known else math.nan
                    for value, is_known in zip(figures, curve.known, strict=True)
                ]
                for figures in (curve.elo, curve.elo_low, curve.elo_high)
            )
            if not all(type(value) in (int, float) for value in places) or places != sorted(places):
                places, marks = list(map(_label, places)), list(map(_label, marks))
                axes.vlines(places, low, high, _INK, alpha=0.4, linewidth=6)
                axes.plot(places, elo, "o", color=_INK)
            else:
                axes.fill_between(places, low, high, color=_INK, alpha=0.2, linewidth=0)
                axes.plot(places, elo, color=_INK)
                axes.set_xscale("log" if curve.is_log else "linear")
                axes.xaxis.set_major_formatter("{x:g}")
                axes.xaxis.set_minor_formatter("")
            for mark, name, line in zip(marks, ("start", "best"), (":", "--"), strict=True):
                axes.axvline(mark, color="grey", linestyle=line, label=name)
            axes.set(xlabel=_label(curve.name), ylabel="Elo, from the best")
            if number == 1:
                figure.legend(loc="outside lower center", ncols=2, frameon=False)
        figure.suptitle(f"{_label(tuning.bot)}: the fit, with 95% intervals")
