"""The seating at a person's table, and the names that its bots play under."""

from collections.abc import Sequence
from itertools import count as numbers

from arena.errors import InputError
from arena.records.key import Entrant, GameKey, Pairing, side_order
from arena.spades.layout import Layout
from arena.text import count

YOU = "you"


def seat_bots(bots: Sequence[str], partner: str | None, layout: Layout) -> list[str]:
    """Return the bots for seats 1 and up: `partner` opposite, and `bots` repeated in the rest.

    Raises InputError if they don't fit the table.
    """
    if partner and layout.team_size == 1:
        raise InputError(f"With {layout.players} players nobody has a partner.")
    free = layout.players - (2 if partner else 1)
    if len(bots) > free:
        raise InputError(
            f"There are {len(bots)} bots for {count(free, 'free seat')}. Name fewer, or choose "
            "a larger table with --players."
        )
    seated = [bots[number % len(bots)] for number in range(free)]
    if partner:
        seated.insert(layout.teams - 1, partner)
    return seated


def key_for(seated: Sequence[str], layout: Layout, number: int) -> GameKey:
    """Return the key of a person's game in set `number`, with these bots in seats 1 and up.

    Results keep each name to one team, so a bot that is on several teams gets a name for each.
    """
    names: dict[tuple[int, str], str] = {}
    # The person's partner comes last, so that it is the one to be renamed.
    for seat in sorted(range(1, layout.players), key=lambda seat: seat == layout.teams):
        team, bot = seat % layout.teams, seated[seat - 1]
        if (team, bot) not in names:
            taken = {YOU, *names.values(), *set(seated) - {bot}}
            offers = (f"{bot}-{n}" if n > 1 else bot for n in numbers(1))
            names[team, bot] = next(name for name in offers if name not in taken)
    by_seat = [YOU, *(names[seat % layout.teams, bot] for seat, bot in enumerate(seated, 1))]
    teams = [
        tuple(Entrant(name, 1, (name,)) for name in dict.fromkeys(by_seat[team :: layout.teams]))
        for team in range(layout.teams)
    ]
    order = side_order(layout.teams, number, 0)
    return GameKey(Pairing(tuple(teams[order.index(n)] for n in range(layout.teams))), number, 0)
