"""The verdict of `arena compare`."""

from msgspec.structs import asdict

from arena.experiments.comparison import Comparison
from arena.ratings.sequential import MOST_ELO_BY_HANDS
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
    """Give the estimate, its interval, and how much play they rest on."""
    figures = comparison.elo, comparison.elo_low, comparison.elo_high
    if comparison.by == "games":
        elo, low, high = (f"{round(figure):+d}" for figure in figures)
        played = count(comparison.games, "game")
    else:
        elo, low, high = map(scaled_elo_text, figures)
        played = count(comparison.hands, "hand")
        if low == high:
            return f"{elo} Elo, which is more than single hands can measure, after {played}"
    return f"{elo} Elo (95% interval {low} to {high}) after {played}"


def scaled_elo_text(elo: float) -> str:
    """Write a gap that has been through `within_scale`."""
    if abs(elo) < MOST_ELO_BY_HANDS:
        return f"{round(elo):+d}"
    return f"over +{MOST_ELO_BY_HANDS}" if elo > 0 else f"under -{MOST_ELO_BY_HANDS}"


def _sentence(comparison: Comparison) -> str:
    new, old = comparison.new, comparison.old
    if not comparison.games:
        return f"Undecided: {new} and {old} have not finished a set."
    if comparison.verdict == "undecided":
        question = f"It is too soon to tell whether {new} is stronger than {old}"
        return f"{question}: {evidence(comparison)}. More games may tell."
    return f"{new} is {_standing(comparison)}: {evidence(comparison)}."


def _standing(comparison: Comparison) -> str:
    """Say how the new bot stands against the old one, once the test has decided."""
    old, elo0, elo1 = comparison.old, comparison.elo0, comparison.elo1
    if comparison.verdict == "stronger":
        if elo0 > 0:
            return f"more than {elo0:g} Elo stronger than {old}"
        if elo0 == 0 or comparison.elo_low > 0:
            return f"stronger than {old}"
        return f"at most {-elo0:g} Elo weaker than {old}"
    if elo1 < 0:
        return f"more than {-elo1:g} Elo weaker than {old}"
    if comparison.elo_high < 0:
        return f"weaker than {old}"
    if elo1 == 0:
        return f"no stronger than {old}"
    if comparison.elo_low > 0:
        return f"stronger than {old}, but by less than {elo1:g} Elo"
    return f"less than {elo1:g} Elo stronger than {old}, if at all"
