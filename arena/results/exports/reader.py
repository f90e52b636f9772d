"""Reading exported games back. Standings need only `teams` and `places`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from arena.bots.source.entry import clean_name
from arena.errors import InputError
from arena.records.fault import Fault
from arena.results.exports.writer import EXPORT_VERSION
from arena.results.outcomes import Outcomes, Result, Sides, result_of, retired_name
from arena.userfiles.documents import read_json_lines
from arena.userfiles.section import Section, as_number

MAX_TEAMS = 8


class ExportedGame:
    def __init__(self, values: dict[str, Any], where: str) -> None:
        self.line = line = Section(values, where)
        if line.integer("version", 1, 1, 10**9) > EXPORT_VERSION:
            line.refuse("this is from a newer release. Upgrade spades-arena.")
        if "request" in line and "teams" not in line:
            line.refuse("this is a decision, not a game. Export again without --decisions.")
        self.sides = self._sides()
        self.places = self.numbers("places", "a place for each team, such as [1, 2]")
        if min(self.places) < 1:
            line.wrong("places", "counted from 1")

    def _sides(self) -> Sides:
        line = self.line
        teams = line.values.get("teams")
        if not isinstance(teams, list) or not 2 <= len(teams) <= MAX_TEAMS:
            line.wrong("teams", f'a list of 2 to {MAX_TEAMS} names, such as ["mine", "greedy"]')
        members = line.values.get("members") or [[team] for team in teams]
        if not isinstance(members, list) or len(members) != len(teams):
            line.wrong("members", "a list of one or two names for each team")
        sides = []
        for side in members:
            if not isinstance(side, list) or len(side) not in (1, 2):
                line.wrong("members", "a list of one or two names for each team")
            if not all(type(name) in (str, int) for name in side):
                line.wrong("teams", "a list of names")
            try:
                sides.append(tuple(clean_name(str(name)) for name in side))
            except InputError as error:
                line.refuse(str(error))
        names = [name for side in sides for name in side]
        if len(set(names)) < len(names):
            line.refuse("`teams` names one entrant twice.")
        return tuple(sides)

    @property
    def rated_sides(self) -> Sides:
        """The sides under their rated names, which tell a ladder's old revisions from its new."""
        retired = self.typed("retired", list[int] | None) if "retired" in self.line else ()
        if not retired:
            return self.sides
        revisions = self.numbers("revisions", "a revision for each team")
        return tuple(
            tuple(retired_name(name, revisions[team]) if team in retired else name for name in side)
            for team, side in enumerate(self.sides)
        )

    def numbers(self, key: str, wanted: str) -> list[int]:
        """Return the whole number for each team under `key`, or raise InputError."""
        values = self.line.values.get(key)
        found = [as_number(value) for value in values] if isinstance(values, list) else []
        numbers = [number for number in found if isinstance(number, int) and abs(number) < 2**53]
        if not len(found) == len(numbers) == len(self.sides):
            self.line.wrong(key, wanted)
        return numbers

    @property
    def is_forfeit(self) -> bool:
        return str(self.line.values.get("end")).strip().lower() == "forfeit"

    @property
    def result(self) -> Result:
        last = max(self.places)
        if self.is_forfeit and self.places.count(last) > 1:
            self.line.refuse("a forfeit needs one team alone in last place.")
        return result_of(self.places, self.places.index(last) if self.is_forfeit else None)

    def typed(self, key: str, kind: Any, default: Any = None) -> Any:
        try:
            return msgspec.convert(self.line.values.get(key, default), kind, strict=False)
        except msgspec.ValidationError as error:
            self.line.refuse(f"`{key}` is missing or wrong: {error}.")

    @property
    def faults(self) -> list[Fault]:
        """The game's faults, each known only by its description.

        Another referee's export may hold no more than that.
        """
        found = self.typed("faults", list[dict[str, Any]] | None) or []
        self.line.values["faults"] = [
            fault | {"cause": "described", "facts": {"detail": fault.get("detail")}}
            for fault in found
        ]
        faults: list[Fault] = self.typed("faults", list[Fault])
        return faults

    def entrant_at(self, seat: int) -> str:
        row, team = divmod(seat, len(self.sides))
        return self.rated_sides[team][row % len(self.sides[team])]


def read_export(path: Path) -> Iterator[ExportedGame]:
    empty = True
    for where, values in read_json_lines(path):
        empty = False
        yield ExportedGame(values, where)
    if empty:
        raise InputError(f"{path} holds no games.")


def add_exported_outcomes(path: Path, outcomes: Outcomes) -> None:
    # Lines may come in any order, so a set is known to be whole only at the end.
    sets: dict[str, tuple[tuple[Sides, Result], ...]] = {}
    shared: dict[Any, Any] = {}  # one copy of each of the few distinct values
    for game in read_export(path):
        outcome = (game.rated_sides, game.result)
        outcome = shared.setdefault(outcome, outcome)
        outcomes.is_ladder |= game.line.values.get("ladder") in (True, "true")
        name = str(game.line.values["set"]).strip() if "set" in game.line else ""
        if name:
            sets[name] = (*sets.get(name, ()), outcome)
            if len(sets[name]) > 1000:
                game.line.refuse("over 1,000 games share this `set`, which marks the same deals.")
        else:
            outcomes.add_sets((outcome,))
        if not game.is_forfeit:
            if "scores" in game.line:
                scores = game.numbers("scores", "a score for each team")
                outcomes.add_scores(outcome[0], scores, 1)
            if "sandboxed" in game.line:
                outcomes.sandboxed[game.typed("sandboxed", bool)] += 1
    for games in sets.values():
        outcomes.add_sets(games)
