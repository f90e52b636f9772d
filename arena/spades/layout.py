"""Table sizes and their decks, as data. Team t holds seats t and t + the number of teams."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

from arena.spades.deck import CARDS, CODES, PLAIN_CARDS, beating_among, ranked_cards

# For each number of players: how many teams, how many decks, and how many cards in a hand.
_TABLES = {2: (2, 1, 13), 3: (3, 1, 17), 4: (2, 1, 13), 6: (3, 2, 17), 8: (4, 2, 13)}
# Hands of 17 leave one card of each deck out. It is the first of these that the deck has.
_LOW_CARDS = ("2C", "2H", "3C")


@dataclass(frozen=True, eq=False)
class Layout:
    """The teams and the deck of one size of table.

    `partners` has each team's seats, and `deck` has the cards' codes. `order` gives each of the 52
    cards its place in a sorted hand. `code_order` is the same sort key for codes, or None if the
    codes already sort in that order.
    """

    players: int
    teams: int
    partners: tuple[tuple[int, ...], ...]
    deck: bytes
    cards_each: int
    drawn: bool
    left_out: str | None
    order: dict[str, int]
    code_order: Callable[[int], int] | None
    beating: dict[str, frozenset[str]]

    @property
    def team_size(self) -> int:
        return self.players // self.teams

    def partner_of(self, seat: int) -> int:
        """Return a seat's partner, or the seat itself if it plays alone."""
        return (seat + self.teams) % self.players

    def winning_turn(self, trick: Sequence[str]) -> int:
        """Return the index of the card that is winning a trick. The leader's card is 0."""
        best = 0
        for turn, card in enumerate(trick):
            if card in self.beating[trick[best]]:
                best = turn
        return best


@cache
def layout_of(players: int, jokers: bool, deuces: str | None) -> Layout:
    (teams, decks, cards_each), cards = _TABLES[players], ranked_cards(jokers, deuces)
    left_out = next(card for card in _LOW_CARDS if card in cards) if cards_each == 17 else None
    order = {card: place for place, card in enumerate(cards)}
    return Layout(
        players=players,
        teams=teams,
        partners=tuple(tuple(range(team, players, teams)) for team in range(teams)),
        deck=bytes(CODES[card] for card in cards if card != left_out) * decks,
        cards_each=cards_each,
        drawn=players == 2,
        left_out=left_out,
        order=order,
        code_order=None if cards == PLAIN_CARDS else [order.get(c, 0) for c in CARDS].__getitem__,
        beating=beating_among(cards),
    )


LAYOUTS = {players: layout_of(players, False, None) for players in _TABLES}
