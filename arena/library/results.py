"""Played games, for a script or a notebook."""

import html
import os
import tempfile
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec

from arena.contest.location import find_results
from arena.errors import InputError
from arena.experiments import comparison, tuning
from arena.library.settings import PathLike, PlainErrors, path_of, warn
from arena.ratings.sequential import Point
from arena.results.exports.reader import read_export
from arena.results.exports.writer import Repeats, exported_decisions, exported_game, exported_hands
from arena.results.sources import Sources, is_database
from arena.results.store import database
from arena.results.store.reader import open_results
from arena.results.tables.crosstable import crosstable_of
from arena.results.tables.faults import fault_groups
from arena.results.tables.standings import Standing, Standings, standings_from
from arena.results.tables.statistics import statistics_of
from arena.results.tables.totals import Totals
from arena.text import printable
from arena.userfiles.writing import new_private_file
from arena.views import figures
from arena.views.export import repeats_note
from arena.views.faults import detail_of
from arena.views.tables.comparison import verdict
from arena.views.tables.details import fault_data
from arena.views.tables.games import name_in
from arena.views.tables.standings import standings_table
from arena.views.tables.table import Cell, render
from arena.views.tables.tuning import tuning_text

Row = dict[str, Any]


class StandingsRows(list[Standing]):
    """The standings, best first. They print as the command's table, or as HTML in a notebook."""

    def __init__(self, standings: Standings, teams: int) -> None:
        super().__init__(standings.standings)
        self._table = standings_table(standings, teams=teams)

    def __repr__(self) -> str:
        return render(self._table, "table").rstrip()

    def _repr_html_(self) -> str:
        def tagged(tag: str, *cells: Cell) -> str:
            texts = ("" if cell is None else html.escape(printable(str(cell))) for cell in cells)
            return "".join(f"<{tag}>{text}</{tag}>" for text in texts)

        table = self._table
        rows = "".join(f"<tr>{tagged('td', *row)}</tr>" for row in table.rows)
        head = f"{tagged('caption', table.title)}<tr>{tagged('th', *table.headers)}</tr>"
        return f"<table>{head}<tbody>{rows}</tbody></table>{tagged('p', *table.notes)}"


class Results:
    """The games that `run` and `load` return. `path` is their file, or None if they have none.

    It reads its own copy of a results file, since a later run may replace the games in that.
    """

    def __init__(self, source: Path, path: Path | None) -> None:
        self.path = path
        self._path, self._held = database.hold(source) if is_database(source) else (source, None)
        self._sources = Sources([self._path])
        outcomes, setups = self._sources.outcomes(), self._sources.setups
        self._standings = standings_from(outcomes, Totals(outcomes), setups, self._sources.name)
        self._teams = outcomes.most_teams

    def __reduce__(self) -> tuple[Any, ...]:
        if not self._held:
            return Results, (self._path, self.path)
        return _from_bytes, (database.as_bytes(self._path), self.path)

    def __repr__(self) -> str:
        return repr(self.standings)

    def _repr_html_(self) -> str:
        return self.standings._repr_html_()

    @cached_property
    def standings(self) -> StandingsRows:
        return StandingsRows(self._standings, self._teams)

    @property
    def unranked(self) -> list[Row]:
        return _rows(self._standings.unranked)

    @property
    def stats(self) -> list[Row]:
        found = statistics_of(self._sources.seats())
        return _rows([found[row.name] for row in self.standings if row.name in found])

    @property
    def faults(self) -> list[Row]:
        return list(map(fault_data, fault_groups(self._sources.faults())))

    @property
    def crosstable(self) -> dict[str, dict[str, Row]]:
        table: dict[str, dict[str, Row]] = _as_json(crosstable_of(Totals(self._sources.outcomes())))
        return table

    def games(self, distinct: bool = False) -> Iterator[Row]:
        """Yield games as `arena export --logs` does. `distinct` leaves out any that is a repeat."""
        if not is_database(self._path) and not distinct:
            yield from (game.line.values for game in read_export(self._path))
            return
        with open_results(self._path) as stored:
            for record in Repeats(distinct).among(stored.records()):
                yield _as_json(
                    exported_game(stored.terms, record, detail_of, False, stored.retired)
                )

    def hands(self, bot: str | None = None, distinct: bool = False) -> Iterator[Row]:
        """Yield a flat row for each seat of each hand, as `arena export --hands` does."""
        with open_results(self._path) as stored:
            name = name_in(stored.setup, bot)
            for record in Repeats(distinct).among(stored.records()):
                yield from exported_hands(stored.terms, record, name)

    def decisions(
        self, hidden: bool = False, distinct: bool = False, bot: str | None = None
    ) -> Iterator[Row]:
        """Yield decisions as `arena export --decisions --logs` does. `hidden` adds all cards."""
        with open_results(self._path) as stored:
            name = name_in(stored.setup, bot)
            repeats = Repeats(distinct)
            for record in repeats.among(stored.records()):
                yield from map(_as_json, exported_decisions(stored.terms, record, hidden, name))
        if repeats.count and not distinct:
            warn(f"{repeats_note(repeats)} distinct=True leaves them out.")

    def plot(self, path: PathLike) -> None:
        """Save the ratings with their intervals, as SVG, PNG or PDF."""
        with PlainErrors():
            figures.draw_ratings(path_of("path", path), self._standings)

    def save(self, path: PathLike) -> None:
        """Write a results file that the commands can read. Raise InputError if `path` exists."""
        with PlainErrors():
            target = path_of("path", path)
            if os.path.lexists(target):
                raise InputError(f"{target} is there already. Choose another name.")
            database.save_copy(self._path, target)


def _from_bytes(content: bytes, path: Path | None) -> Results:
    with tempfile.TemporaryDirectory(prefix="spades-arena-") as folder:
        source = Path(folder, "results.db")
        with new_private_file(source) as file:
            file.write(content)
        return Results(source, path)


class Comparison(comparison.Comparison):
    """The fields of `arena compare --format json`, and the games as `results`."""

    results: Results
    course: list[Point]

    def __repr__(self) -> str:
        return verdict(self, "table").rstrip()

    def plot(self, path: PathLike) -> None:
        """Save a graph of the estimate and the evidence over the test, as SVG, PNG or PDF."""
        with PlainErrors():
            figures.draw_course(path_of("path", path), self, self.course)


class Tuning(tuning.Tuning):
    """The fields of `arena tune --format json`."""

    def __repr__(self) -> str:
        return tuning_text(self, "table").rstrip()

    def plot(self, path: PathLike) -> None:
        """Save each parameter's curve, as SVG, PNG or PDF."""
        with PlainErrors():
            figures.draw_tuning(path_of("path", path), self)


def load(results: PathLike | None = None) -> Results:
    """Read a results file, an export, or a tournament's results: its final, once that has begun.

    A tournament is given by its file or its name. The default is the newest in results/."""
    with PlainErrors():
        given = None if results is None else str(path_of("results", results))
        path = find_results(given, warn).absolute()
        return Results(path, path)


def _rows(structs: object) -> list[Row]:
    rows: list[Row] = _as_json(structs)
    return rows


def _as_json(value: object) -> Any:
    """Return a copy made of JSON's types, so with lists in place of tuples."""
    return msgspec.json.decode(msgspec.json.encode(value))
