"""The verdict of `arena compare`."""

from msgspec.structs import asdict

from arena.experiments.comparison import Comparison
from arena.text import count
from arena.views.tables.table import OutputFormat, Table, as_json, render


def verdict(comparison: Comparison, format: OutputFormat) -> str:
    if format == "json":
        return as_json(comparison)
    if format == "csv":
        fields = asdict(comparison) | {"pairs": " ".join(map(str, comparison.pairs))}
        return render(Table(list(fields), [list(fields.values())]), format)
    return render(Table([], [], notes=[_sentence(comparison)]), format)


def evidence(comparison: Comparison) -> str:
    played = (comparison.hands, "hand") if comparison.by == "hands" else (comparison.games, "game")
    return (
        f"{round(comparison.elo):+d} Elo (95% interval {round(comparison.elo_low):+d} to "
        f"{round(comparison.elo_high):+d}) after {count(*played)}"
    )


def _sentence(comparison: Comparison) -> str:
    new, old, found = comparison.new, comparison.old, evidence(comparison)
    if not comparison.games:
        return f"Undecided: {new} and {old} have not finished a set."
    if comparison.verdict == "stronger":
        bar = f", less {-comparison.elo0:g} Elo" if comparison.elo0 < 0 else ""
        return f"{new} is stronger than {old}{bar}: {found}."
    if comparison.verdict == "not_stronger" and comparison.elo_high < 0:
        return f"{new} is not stronger than {old}, but weaker: {found}."
    if comparison.verdict == "not_stronger":
        return f"{new} is not stronger than {old} by {comparison.elo1:g} Elo or more: {found}."
    return f"Undecided whether {new} is stronger than {old}: {found}. More games may tell."
