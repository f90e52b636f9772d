"""One game between a person, in seat 0, and bots. It is not stored."""

from collections.abc import Sequence

from arena.bots.sandbox.launch import Launch
from arena.errors import InputError
from arena.records.fault import Fault
from arena.records.record import GameRecord
from arena.records.terms import Terms
from arena.referee.faults import BotFault
from arena.referee.seating import open_seats
from arena.referee.table import UNSCHEDULED, Player, play_game
from arena.referee.tasks import run_interruptibly
from arena.spades.layout import Layout
from arena.text import count


def seat_bots(bots: Sequence[str], partner: str | None, layout: Layout) -> list[str]:
    """The bots for seats 1 and up: `partner` opposite, and `bots` over and over in the rest."""
    if partner and layout.team_size == 1:
        raise InputError(f"With {layout.players} players nobody has a partner.")
    free = layout.players - 1 - bool(partner)
    if len(bots) > free:
        raise InputError(
            f"There are {len(bots)} bots for {count(free, 'free seat')}. Name fewer, or choose "
            "a larger table with --players."
        )
    seated = [bots[number % len(bots)] for number in range(free)]
    if partner:
        seated.insert(layout.teams - 1, partner)
    return seated


def play_with_person(
    person: Player, bots: Sequence[tuple[str, Launch]], terms: Terms, faults_allowed: int
) -> GameRecord | Fault:
    """The game, or else why a bot won't start. A bot's clock runs only while it is asked, so the
    person may think for ever."""

    async def play() -> GameRecord | Fault:
        async with open_seats(bots, terms.clock) as seats:
            for seat in seats:  # now, and not when the person has already bid
                try:
                    await seat.start()
                except BotFault as fault:
                    return fault.as_fault(seat.name)
            deals = terms.deals_of(UNSCHEDULED)
            return await play_game(
                0, UNSCHEDULED, terms.rules, deals, [person, *seats], faults_allowed
            )

    return run_interruptibly(play)
