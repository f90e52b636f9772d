"""The outcome of `arena tune`."""

import shlex
from collections.abc import Sequence

from arena.experiments.curves import Curve
from arena.experiments.parameters import Parameter, Value
from arena.experiments.tuning import Tuning
from arena.ratings.sequential import MOST_ELO_BY_HANDS
from arena.text import count
from arena.views.tables.comparison import evidence, scaled_elo_text
from arena.views.tables.table import Cell, OutputFormat, Table, as_json, render

_BAR, _MOST_ROWS = 30, 11


def tuning_text(tuning: Tuning, format: OutputFormat, to_use: str = "") -> str:
    if format == "json":
        return as_json(tuning)
    rows: list[list[Cell]] = [
        [name, tuning.start[name], best] for name, best in tuning.best.items()
    ]
    if format == "csv":
        test = tuning.test
        found = [test.verdict, test.elo, test.elo_low, test.elo_high] if test else [None] * 4
        headers = ["parameter", "start", "best", "verdict", "elo", "elo_low", "elo_high"]
        return render(Table(headers, [[*row, *found] for row in rows]), format)
    title = f"{tuning.bot}: {count(tuning.trials, 'trial')}, {count(tuning.hands, 'hand')}"
    notes = [_outcome(tuning)]
    if to_use and tuning.gain:
        notes.append(f"To play it: {to_use}")
    tables = [
        *map(_plot, tuning.curves),
        Table(["Parameter", "Start", "Best"], rows, (0,), title, notes),
    ]
    return "\n".join(render(table, format) for table in tables)


def as_variant(bot: str, parameters: Sequence[Parameter], values: dict[str, Value]) -> str:
    """Return the BOT argument that plays `bot`, itself a BOT argument, with these values."""
    env: list[str] = []
    args: list[str] = []
    for parameter in parameters:
        value = values[parameter.name]
        if parameter.how == "environment":
            env.append(f"{parameter.name}={value}")
        else:
            args += parameter.words(value)
    return shlex.quote(" ".join(filter(None, [shlex.join(env), bot, shlex.join(args)])))


def _outcome(tuning: Tuning) -> str:
    found = ""
    if test := tuning.test:
        found = f" On fresh deals, the best values against the starting ones: {evidence(test)}."
    if tuning.gain:
        return f"The best values are a gain.{found}"
    if tuning.more_needed:
        says_nothing = test is None or not 0 < test.elo_high - test.elo_low < 2 * MOST_ELO_BY_HANDS
        return (
            f"There is too little to go on. Run it again with about {tuning.more_needed:,} times "
            f"the budget.{'' if says_nothing else found}"
        )
    if test and test.verdict == "not_stronger":
        return f"It found no gain of {test.elo1:g} Elo or more, so keep the starting values.{found}"
    if tuning.best == tuning.start and tuning.trials:
        return "No gain: the starting values are the best that it found."
    return "It was stopped before the best values had been tested."


def _plot(curve: Curve) -> Table:
    title = f"{curve.name}: the fitted Elo, from that of its best value"
    known = [place for place, is_known in enumerate(curve.known) if is_known]
    if len(known) < 2:
        return Table([], [], notes=[f"{curve.name}: there are too few trials to draw its curve."])
    top = max(curve.elo[place] for place in known)
    # A curve that is flat within its own doubt must look flat.
    span = max(1, top - min(curve.elo[place] for place in known))
    span = max(span, *(curve.elo_high[place] - curve.elo_low[place] for place in known))

    def row(place: int) -> list[Cell]:
        if place not in known:
            return [curve.values[place], "?", "too few trials", ""]
        elo, low, high = (
            scaled_elo_text(figures[place])
            for figures in (curve.elo, curve.elo_low, curve.elo_high)
        )
        bar = "#" * round(_BAR * (1 - (top - curve.elo[place]) / span))
        return [curve.values[place], elo, "" if low == high else f"{low} to {high}", bar]

    every = -(-len(curve.values) // _MOST_ROWS) if len(curve.values) > 20 else 1
    rows = [row(place) for place in range(0, len(curve.values), every)]
    return Table([curve.name, "Elo", "95%", ""], rows, (3,), title)
