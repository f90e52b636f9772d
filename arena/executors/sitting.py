"""Playing one sitting's games, in whichever process has the table."""

from collections.abc import Callable, Mapping
from time import monotonic

from arena.bots.sandbox.launch import Launch
from arena.executors.executor import LOADINGS_PER_SITTING, Sitting
from arena.records.fault import SLOW_FAULTS
from arena.records.key import GameKey
from arena.records.record import GameRecord, Trail
from arena.referee.function import Function, FunctionPlayer
from arena.referee.seating import open_seats
from arena.referee.table import Player, play_game
from arena.referee.trace import tracer


async def play_sitting(
    sitting: Sitting,
    launches: Mapping[str, Launch],
    functions: Mapping[str, Function],
    trace: bool,
    finish: Callable[[GameRecord], None],
) -> None:
    """Each of its bots is in `launches` or else in `functions`."""
    terms, names = sitting.terms, sitting.bots
    programs = {seat: (name, launches[name]) for seat, name in enumerate(names) if name in launches}
    sandboxed = all(name in launches and launches[name].confinement for name in names)
    traces = [tracer(names[seat], seat) for seat in programs] if trace else None

    started = monotonic()
    async with open_seats(list(programs.values()), terms.clock, traces) as opened:
        seats = dict(zip(programs, opened, strict=True))
        players: list[Player] = [
            seats.get(seat) or FunctionPlayer(name, functions[name], terms.rules, terms.clock)
            for seat, name in enumerate(names)
        ]
        for fixture in sitting.fixtures:
            key = GameKey(sitting.pairing, fixture.set_number, sitting.rotation)
            deals = terms.deals_of(key, fixture.deal)
            record = await play_game(
                fixture.id, key, terms.rules, deals, players, sitting.faults_allowed, sandboxed
            )
            loading_s = sum(seat.loading_s for seat in opened)
            if (
                fixture is sitting.fixtures[-1]
                or monotonic() - started > max(sitting.seconds, LOADINGS_PER_SITTING * loading_s)
                or (record.forfeit and record.forfeit.kind in SLOW_FAULTS)  # it may be benched now
            ):
                break
            finish(record)

    # The last record waits for what the bots log as they leave.
    for number, seat in seats.items():
        if parting := seat.log.take():
            record.trails.setdefault(number, Trail()).log += parting
    finish(record)
