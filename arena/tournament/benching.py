"""Benching. A bot that hangs in every game should cost a minute, and not a night."""

from collections import Counter

from arena.records.fault import SLOW_FAULTS, Facts, Fault
from arena.records.key import Entrant, GameKey
from arena.records.record import GameRecord, Timing
from arena.records.tally import Tally
from arena.records.terms import Terms
from arena.results.store.writer import Store
from arena.spades.game import Game

LOSSES_TO_BENCH = 6


class Bench:
    """Worked out from the stored games, so it lasts until the entrant changes."""

    def __init__(self, store: Store) -> None:
        self._terms: Terms = store.terms
        self._losses: Counter[tuple[str, int, str]] = Counter()
        for name, revision, bot, losses in store.slow_forfeits():
            self._losses[name, revision, bot] = losses
        self._finishers = store.finishers()

    def note(self, record: GameRecord) -> None:
        if not (fault := record.forfeit):
            self._finishers.update(record.key.pairing.entrants)
        elif fault.kind in SLOW_FAULTS:
            entrant, bot = record.key.seating(self._terms.layout)[fault.seat]
            self._losses[entrant.name, entrant.revision, bot] += 1

    def has_played(self, entrant: Entrant) -> bool:
        """Some game, through to its end."""
        return entrant in self._finishers

    def benched_seat(self, key: GameKey) -> int | None:
        seating = enumerate(key.seating(self._terms.layout))
        return next((seat for seat, sitter in seating if self._is_benched(*sitter)), None)

    def _is_benched(self, entrant: Entrant, bot: str) -> bool:
        losses = self._losses[entrant.name, entrant.revision, bot]
        return losses >= LOSSES_TO_BENCH and entrant not in self._finishers

    def unplayed(self, game_id: int, key: GameKey, seat: int) -> GameRecord:
        terms = self._terms
        game = Game(terms.rules, terms.deals_of(key))
        game.forfeit(seat)
        assert game.ending
        bots = key.seats(terms.layout)
        facts = Facts(losses=LOSSES_TO_BENCH)
        return GameRecord(
            id=game_id,
            key=key,
            moves=b"",
            hands=0,
            scores=game.ending.scores,
            places=game.ending.places,
            end="forfeit",
            sandboxed=False,
            tallies=[Tally() for _ in bots],
            timings=[Timing() for _ in bots],
            faults=[
                Fault(seat=seat, bot=bots[seat], kind="unplayed", cause="benched", facts=facts)
            ],
        )
