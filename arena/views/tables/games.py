"""The list of stored games, and its filters."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, NamedTuple

from arena.bots.source.variants import variant_in
from arena.errors import InputError
from arena.records.key import side_name
from arena.results.outcomes import outcome_of, places_of
from arena.results.store.reader import Listing
from arena.results.store.setup import Setup
from arena.text import count, dated, names_meant, shorten, suggest
from arena.views.faults import ORGANISER, reason_text
from arena.views.tables.table import Cell, OutputFormat, Table, as_json, render


class Filter(NamedTuple):
    """A filter on stored games.

    `outcomes` are those of `bot`, in the words of `outcome_of`. If it is empty, any will do.
    """

    bot: str | None = None
    against: str | None = None
    outcomes: Collection[str] = ()
    faults: bool = False

    def select(self, games: Iterable[Listing]) -> Iterator[Listing]:
        for game in games:
            if (game.faults or not self.faults) and self._teams(game):
                yield game

    def margin(self, game: Listing) -> int:
        """Return how far `bot` was ahead of the best other team."""
        team = self._teams(game)[0]
        best_other = max(score for other, score in enumerate(game.scores) if other != team)
        return game.scores[team] - best_other

    def _teams(self, game: Listing) -> list[int]:
        rivals = _teams_with(self.against, game)
        return [
            team
            for team in _teams_with(self.bot, game)
            if any(rival != team for rival in rivals)
            and (not self.outcomes or outcome_of(game.result[team], game.result) in self.outcomes)
        ]


def _teams_with(name: str | None, game: Listing) -> list[int]:
    return [
        team
        for team, side in enumerate(game.key.teams)
        if name is None or any(name == entrant.name or name in entrant.bots for entrant in side)
    ]


def name_among(setups: Iterable[Setup], spelling: str) -> str:
    """Return the name that is meant in the first setup that has one, or else the spelling."""
    for setup in setups:
        with suppress(InputError):
            return name_in(setup, spelling) or spelling
    return spelling


def name_in(setup: Setup, spelling: str | None) -> str | None:
    """Return the name of the entrant or bot that is meant. Raise InputError if there is none.

    `spelling` is its name, or the path or variant that it was entered with.
    """
    if spelling is None:
        return None
    names = sorted({name for entrant in setup.entrants for name in (entrant.name, *entrant.bots)})
    if not names_meant(spelling, names) and (variant := variant_in(spelling)):
        spelling = variant.name
    by_path = [name for name, path in setup.paths.items() if path == spelling.rstrip("/")]
    meant = names_meant(spelling, names) or by_path
    if len(meant) == 1 and meant[0] in names:
        return meant[0]
    for entrant in setup.unranked:
        if entrant.name.casefold() == spelling.casefold() or entrant.name in by_path:
            reason = reason_text(entrant, ORGANISER)
            raise InputError(f"{entrant.name} was left out of {setup.name}: {reason}")
    raise InputError(
        f"`{shorten(spelling, 60)}` is not in {setup.name}. {suggest(spelling, names)}"
    )


def games_text(
    games: list[Listing], matches: int, tournament: str, teams: int, format: OutputFormat
) -> str:
    """Return the list of games in a format. `matches` also counts those that a limit cut off."""
    if format == "json":
        return as_json({"tournament": tournament, "games": [_data(game) for game in games]})
    is_dated = any(game.date for game in games)
    if format == "csv":
        sides = [f"{key}{n}" for n in range(teams) for key in ("team", "score", "place")]
        headers = ["id", "set", *sides, "end", "hands", "faults"]
        if is_dated:
            headers.append("date")
        return render(Table(headers, [_plain_row(_data(game)) for game in games]), format)
    headers = ["Game", *["Team", "Score"] * teams, "Winner", "End", "Hands", "Faults"]
    if is_dated:
        headers.append("Date")
    left = [n for n, header in enumerate(headers) if header in ("Team", "Winner", "End")]
    part = f"{len(games):,} of " if len(games) < matches else ""
    note = f"{part}{count(matches, 'game')} of {tournament}." if games else "No games match."
    return render(Table(headers, [_row(game) for game in games], left, notes=[note]), format)


def _data(game: Listing) -> dict[str, Any]:
    return {
        "id": game.id,
        "set": game.key.set_name,
        "teams": [side_name(side) for side in game.key.teams],
        "scores": game.scores,
        "places": places_of(game.result),
        "end": game.end,
        "hands": game.hands,
        "faults": game.faults,
    } | ({"date": datetime.fromtimestamp(game.date, UTC).isoformat()} if game.date else {})


def _plain_row(data: dict[str, Any]) -> list[Cell]:
    sides = zip(data["teams"], data["scores"], data["places"], strict=True)
    cells = [cell for side in sides for cell in side]
    rest = [data[key] for key in ("end", "hands", "faults", "date") if key in data]
    return [data["id"], data["set"], *cells, *rest]


def _row(game: Listing) -> list[Cell]:
    names = [side_name(side) for side in game.key.teams]
    cells: list[Cell] = [
        cell for team, name in enumerate(names) for cell in (name, game.scores[team])
    ]
    winners = [name for name, place in zip(names, game.result, strict=True) if place == "1"]
    winner = winners[0] if len(winners) == 1 else "(drawn)"
    cells += [winner, game.end.replace("_", " "), game.hands, game.faults or None]
    return [
        game.id,
        *cells,
        *([dated(datetime.fromtimestamp(game.date, UTC))] if game.date else []),
    ]
