"""Whether a bot gets as far as answering `hello`."""

from arena.bots.sandbox.launch import Launch
from arena.records.terms import Clock
from arena.referee.player import BotFault
from arena.referee.seating import open_seats


async def why_it_wont_start(name: str, launch: Launch, clock: Clock) -> str | None:
    async with open_seats([(name, launch)], clock) as (seat,):
        try:
            await seat.start()
        except BotFault as fault:
            return f"{name} {fault.problem}"
    return None
