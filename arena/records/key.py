"""The key that identifies a game. It says who sits where, and which deals they get."""

from collections.abc import Iterable
from functools import cache
from itertools import permutations

from msgspec import Struct

from arena.spades.layout import Layout

# These characters give a set's name its structure.
_ESCAPES = str.maketrans({character: f"%{ord(character):02X}" for character in "%/+@"})


class Entrant(Struct, frozen=True, order=True, array_like=True):
    """A revision of a bot, or of a team of bots. This is what gets a rating.

    An entrant that was renamed after it had played keeps its `first_name`, from which its deals
    come. In a panel, entrants with the same `series` get the same deals.
    """

    name: str
    revision: int
    bots: tuple[str, ...]
    first_name: str = ""
    series: str = ""

    @property
    def dealt_as(self) -> tuple[str, int]:
        return self.first_name or self.name, self.revision


# The entrants that play as one team: usually one, but two in the `mixed` format.
Side = tuple[Entrant, ...]


def in_order(entrants: Iterable[Entrant]) -> list[Entrant]:
    return sorted(entrants, key=lambda entrant: entrant.dealt_as)


def side_name(side: Side) -> str:
    return "+".join(entrant.name for entrant in side)


class Pairing(Struct, frozen=True, array_like=True):
    """The sides that meet at one table, in name order, so the order of entry changes no deal."""

    sides: tuple[Side, ...]

    @classmethod
    def of(cls, *sides: Side) -> "Pairing":
        ordered = (tuple(in_order(side)) for side in sides)
        return cls(tuple(sorted(ordered, key=lambda side: [entrant.dealt_as for entrant in side])))

    @classmethod
    def against(cls, entrant: Entrant, house: Iterable[Entrant]) -> "Pairing":
        """Return a panel's pairing of an entrant with some house bots.

        The entrant comes first, so that its name does not choose its seats.
        """
        return cls(((entrant,), *((house_bot,) for house_bot in in_order(house))))

    @property
    def entrants(self) -> list[Entrant]:
        return [entrant for side in self.sides for entrant in side]

    @property
    def name(self) -> str:
        """The pairing's name, such as `greedy/mine@2`. Deals depend on it, so it may not change."""
        return "/".join("+".join(map(_spell, side)) for side in self.sides)


def _spell(entrant: Entrant) -> str:
    name, revision = entrant.dealt_as
    return name.translate(_ESCAPES) + (f"@{revision}" if revision > 1 else "")


class GameKey(Struct, frozen=True, array_like=True):
    """A game's identity: its pairing, set and rotation. Sets and rotations count from 0."""

    pairing: Pairing
    set_number: int
    rotation: int

    @property
    def set_name(self) -> str:
        return f"{self.pairing.name}/{self.set_number}"

    @property
    def panel_set_name(self) -> str:
        """The name from which a panel's deals come. Of the entrant, it has only the series."""
        entrant, *opponents = self.pairing.entrants
        house_bots = (opponent.dealt_as[0].translate(_ESCAPES) for opponent in opponents)
        return f"%panel{entrant.series}/{'/'.join(house_bots)}/{self.set_number}"

    @property
    def order(self) -> tuple[int, ...]:
        return side_order(len(self.pairing.sides), self.set_number, self.rotation)

    @property
    def teams(self) -> list[Side]:
        return [self.pairing.sides[side] for side in self.order]

    def seating(self, layout: Layout) -> list[tuple[Entrant, str]]:
        """Return each seat's entrant and bot. A bot without a partner is partnered by itself."""
        teams = [
            [(entrant, bot) for entrant in side for bot in entrant.bots] for side in self.teams
        ]
        return [team[row % len(team)] for row in range(layout.team_size) for team in teams]

    def seats(self, layout: Layout) -> list[str]:
        return [bot for _, bot in self.seating(layout)]


def casual_set_name(number: int) -> str:
    return f"/{number}"


def side_order(sides: int, set_number: int, rotation: int) -> tuple[int, ...]:
    """Return the index of the side that plays as each team.

    Rotating does not change who sits on whose left, which matters with three sides or more. So
    successive sets go through every way of sitting round the table.
    """
    circles = _circles(sides)
    circle = circles[set_number % len(circles)]
    return circle[rotation:] + circle[:rotation]


@cache
def _circles(sides: int) -> list[tuple[int, ...]]:
    return [(0, *rest) for rest in permutations(range(1, sides))]
