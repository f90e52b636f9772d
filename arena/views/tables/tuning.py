"""The outcome of `arena tune`."""

import shlex
from collections.abc import Sequence

from arena.experiments.parameters import Parameter, Value
from arena.experiments.tuning import Curve, Tuning
from arena.text import count
from arena.views.tables.comparison import evidence
from arena.views.tables.table import Cell, OutputFormat, Table, as_json, render

_BAR, _MOST_ROWS = 30, 11


def tuning_text(tuning: Tuning, format: OutputFormat, to_use: str = "") -> str:
    if format == "json":
        return as_json(tuning)
    rows: list[list[Cell]] = [[name, tuning.start[name], v] for name, v in tuning.best.items()]
    if format == "csv":
        test = tuning.test
        found = [test.verdict, test.elo, test.elo_low, test.elo_high] if test else [None] * 4
        headers = ["parameter", "start", "best", "verdict", "elo", "elo_low", "elo_high"]
        return render(Table(headers, [[*row, *found] for row in rows]), format)
    title = f"{tuning.bot}: {count(tuning.trials, 'trial')}, {count(tuning.hands, 'hand')}"
    notes = [_outcome(tuning), *[f"To play it: {to_use}"] * bool(to_use and tuning.gain)]
    tables = [
        *map(_plot, tuning.curves),
        Table(["Parameter", "Start", "Best"], rows, (0,), title, notes),
    ]
    return "\n".join(render(table, format) for table in tables)


def as_variant(bot: str, parameters: Sequence[Parameter], values: dict[str, Value]) -> str:
    """The BOT argument that plays with these values. `bot` is one too."""
    env = [f"{p.name}={values[p.name]}" for p in parameters if p.how == "environment"]
    args = [w for p in parameters if p.how == "argument" for w in p.words(values[p.name])]
    return shlex.quote(" ".join(filter(None, [shlex.join(env), bot, shlex.join(args)])))


def _outcome(tuning: Tuning) -> str:
    if not (test := tuning.test):
        if tuning.best == tuning.start and tuning.trials:
            return "No gain: the starting values are the best that it found."
        return "The best values have not been tested."
    found = f"On fresh deals, the best values against the starting ones: {evidence(test)}."
    if test.verdict == "stronger":
        return f"A gain. {found}"
    if test.verdict == "not_stronger":
        return f"No gain of {test.elo1:g} Elo or more, so keep the starting values. {found}"
    return f"No gain has been shown. {found} A larger budget may tell."


def _plot(curve: Curve) -> Table:
    every = -(-len(curve.values) // _MOST_ROWS) if len(curve.values) > 20 else 1
    floor, top = min(curve.elo), max(curve.elo)
    # A curve that is flat within its own doubt must look flat.
    span = max(
        top - floor,
        *(high - low for low, high in zip(curve.elo_low, curve.elo_high, strict=True)),
        1,
    )
    rows: list[list[Cell]] = [
        [
            value,
            f"{elo:+.0f}",
            f"{low:+.0f} to {high:+.0f}",
            "#" * round(_BAR * (1 - (top - elo) / span)),
        ]
        for value, elo, low, high in zip(
            curve.values, curve.elo, curve.elo_low, curve.elo_high, strict=True
        )
    ]
    title = f"{curve.name}: the fitted Elo, from that of its best value"
    return Table([curve.name, "Elo", "95%", ""], rows[::every], (3,), title)
