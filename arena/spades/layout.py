"""Table sizes, as data. Team t holds seats t and t + the number of teams."""

from typing import NamedTuple

from arena.spades.deck import CODES


class Layout(NamedTuple):
    """`partners` are each team's seats. `deck` has the cards' codes."""

    players: int
    teams: int
    partners: tuple[tuple[int, ...], ...]
    deck: bytes
    cards_each: int
    drawn: bool

    @property
    def team_size(self) -> int:
        return self.players // self.teams


def _layout(players: int, teams: int, deck: bytes, cards_each: int) -> Layout:
    partners = tuple(tuple(range(team, players, teams)) for team in range(teams))
    return Layout(players, teams, partners, deck, cards_each, drawn=players == 2)


_FULL = bytes(CODES.values())
_SHORT = bytes(code for code in _FULL if code != CODES["2C"])

LAYOUTS = {
    2: _layout(2, teams=2, deck=_FULL, cards_each=13),
    3: _layout(3, teams=3, deck=_SHORT, cards_each=17),
    4: _layout(4, teams=2, deck=_FULL, cards_each=13),
    6: _layout(6, teams=3, deck=_SHORT * 2, cards_each=17),
    8: _layout(8, teams=4, deck=_FULL * 2, cards_each=13),
}
