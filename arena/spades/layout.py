"""Table sizes, as data. Team t holds seats t and t + the number of teams."""

from msgspec import Struct

from arena.spades.deck import CODES


class Layout(Struct, frozen=True):
    players: int
    teams: int
    deck: bytes
    cards_each: int
    drawn: bool = False

    @property
    def team_size(self) -> int:
        return self.players // self.teams

    def seats_of(self, team: int) -> range:
        return range(team, self.players, self.teams)


_FULL = bytes(CODES.values())
_SHORT = bytes(code for code in _FULL if code != CODES["2C"])

LAYOUTS = {
    2: Layout(players=2, teams=2, deck=_FULL, cards_each=13, drawn=True),
    3: Layout(players=3, teams=3, deck=_SHORT, cards_each=17),
    4: Layout(players=4, teams=2, deck=_FULL, cards_each=13),
    6: Layout(players=6, teams=3, deck=_SHORT * 2, cards_each=17),
    8: Layout(players=8, teams=4, deck=_FULL * 2, cards_each=13),
}
