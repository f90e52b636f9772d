"""Playing one sitting's games, in whichever process has the table."""

from collections.abc import Awaitable, Callable, Hashable, Mapping, Sequence
from functools import partial
from time import monotonic

from arena.bots.sandbox.launch import Launch
from arena.executors.executor import LOADINGS_PER_SITTING, Sitting
from arena.records.fault import SLOW_FAULTS
from arena.records.key import GameKey
from arena.records.record import GameRecord, Trail
from arena.referee.doubt import beyond_doubt
from arena.referee.function import Function, FunctionPlayer
from arena.referee.seat import Seat
from arena.referee.seating import close_seats, watching
from arena.referee.table import Player, play_game
from arena.referee.trace import tracer
from arena.referee.warm import Warm, WarmBots
from arena.spades.dealing import Deals


async def play_sitting(
    sitting: Sitting,
    launches: Mapping[str, Launch],
    functions: Mapping[str, Function],
    trace: bool,
    finish: Callable[[GameRecord], None],
    warm: WarmBots | None = None,
) -> None:
    """Play a sitting's games until its time is up, and pass each record to `finish`.

    Each of its bots is in `launches` or else in `functions`. With `warm`, running bots may be taken
    from there, and left there afterwards.
    """
    terms, names = sitting.terms, sitting.bots
    awaited = sitting.awaited if warm and not trace else ()
    warm = warm or WarmBots()
    sandboxed = all(name in launches and launches[name].confinement for name in names)
    games = [
        (fixture, key, terms.deals_of(key, fixture.deal))
        for fixture in sitting.fixtures
        for key in [GameKey(sitting.pairing, fixture.set_number, sitting.rotation)]
    ]
    to_come = {mark for _, _, deals in games for mark in _marks_of(deals)}

    def seat_for(number: int, name: str) -> Warm:
        launch, clock = launches[name], terms.clock
        return warm.take(name, launch, clock, to_come) or Warm(
            Seat(name, launch, clock, warm.monitor, tracer(name, number) if trace else None),
            launch,
            clock,
        )

    started = monotonic()
    seated = {n: seat_for(n, name) for n, name in enumerate(names) if name in launches}
    seats = [bot.seat for bot in seated.values()]
    warm.monitor.seated.clear()
    players: list[Player] = [
        seated[n].seat
        if n in seated
        else FunctionPlayer(name, functions[name], terms.rules, terms.clock)
        for n, name in enumerate(names)
    ]
    try:
        async with watching(warm.monitor, [bot.launch for bot in seated.values()]):
            for fixture, key, deals in games:
                if awaited:
                    for bot in seated.values():
                        bot.deals_met.update(_marks_of(deals))
                game = fixture.id, key, terms.rules, deals, players
                record = await _play_beyond_doubt(
                    partial(play_game, *game, sitting.faults_allowed, sandboxed), seats
                )
                loading_s = sum(seat.loading_s for seat in seats)
                if (
                    fixture is sitting.fixtures[-1]
                    or monotonic() - started
                    > max(sitting.seconds, LOADINGS_PER_SITTING * loading_s)
                    or (record.forfeit and record.forfeit.kind in SLOW_FAULTS)  # it may be benched
                ):
                    break
                finish(record)
            for number, bot in seated.items():
                timing = record.timings[number]
                timing.cpu_us, timing.cpu_decisions = bot.seat.take_cpu()
    except BaseException:
        awaited = ()
        raise
    finally:
        await close_seats(warm.keep(seated.values(), awaited, each_bot=len(names)))

    # The last record waits for what the bots log as they leave.
    for number, bot in seated.items():
        if parting := bot.seat.log.take():
            record.trails.setdefault(number, Trail()).log += parting
    finish(record)


async def _play_beyond_doubt(
    play: Callable[[], Awaitable[GameRecord]], seats: Sequence[Seat]
) -> GameRecord:
    """Play a game, and again after a timeout in doubt."""
    tries = 0

    async def attempt(patience: int) -> GameRecord:
        nonlocal tries
        tries += 1
        for seat in seats:
            seat.patience = patience
            if tries > 1:  # it has seen the cards
                seat.kill()
                seat.log.take()
        return await play()

    record = await beyond_doubt(attempt)
    record.held_s, record.was_in_doubt = sum(seat.held_s for seat in seats), tries > 1
    return record


def _marks_of(deals: Deals) -> list[Hashable]:
    """Return the marks by which a process is known to have met these deals. A chosen first deal has
    a mark of its own, since it is the same in every pairing."""
    return [(deals.seed, deals.set_name), *filter(None, [deals.first])]
