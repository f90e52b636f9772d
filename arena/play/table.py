"""A process that plays one game for a person in a browser, or reviews it afterwards.

Its input is a `TableJob`, and then `Order`s as JSON lines. It stops when its input closes.
"""

import os
import pickle
import signal
from contextlib import suppress
from typing import Any

import msgspec

from arena.errors import ArenaError
from arena.executors.job_pipes import tell
from arena.executors.local.orphans import leaving_no_strays
from arena.play.game import CasualGame
from arena.play.hints import ADVISER, Adviser
from arena.play.messages import News, Order, TableJob
from arena.records.messages import plain
from arena.records.record import Timing, Trail
from arena.records.replay import Decision
from arena.referee.faults import Resignation
from arena.referee.keyboard import PipedLines
from arena.referee.person_game import PERSON_SEAT, TakeBack
from arena.results.paths import reviews_of
from arena.results.store.reader import open_results
from arena.review.games import games_of
from arena.review.judging import Judge, Judging
from arena.review.store import open_reviews
from arena.spades.decisions import Move
from arena.spades.game import Game
from arena.system import system
from arena.text import printable
from arena.views.html.seat_view import SeatView
from protocol import messages

# A review must not hold a table for long, however long its game was.
_REVIEW_S = 120

_orders = PipedLines()


def _warn(message: str) -> None:
    tell(News(warning=printable(message)))


class _Visitor:
    """The person as a `Player`, and the `Watcher` that keeps their page up to date."""

    name, thinking_s = "you", 0.0

    def __init__(self, job: TableJob, game: CasualGame) -> None:
        self.view = SeatView(game.terms.rules, game.key, PERSON_SEAT)
        self._may_take_back = job.may_take_back
        self._adviser = Adviser(job.invitation.settings, _warn)
        self._turn = self._starts = 0
        self._has_moved = False

    def begin(self, game: Game) -> None:
        self.view.begin(game)
        self._starts, self._has_moved = self._starts + 1, False

    def moved(self, decision: Decision) -> None:
        self.view.add(decision)
        self._has_moved |= decision.state.seat == PERSON_SEAT

    def waiting(self, turn: dict[str, Any] | None = None) -> None:
        tell(News(game=self.view.data() | {"starts": self._starts, "turn": turn}))

    def tell(self, notice: messages.Notice) -> None:
        """Ignore a notice, since the view already follows the game."""

    def report(self) -> tuple[Timing, Trail]:
        return Timing(), Trail()

    async def ask(self, message: messages.Request) -> Move:
        request, self._turn = plain(message), self._turn + 1
        turn = self.view.turn(request) | {"number": self._turn}
        turn["may_take_back"] = self._may_take_back and self._has_moved
        self.waiting(turn)
        while line := await _orders.read_line():
            order = msgspec.json.decode(line, type=Order)
            if order.turn != self._turn:  # a second click, which crossed with the answer
                continue
            if order.do == "move" and order.move is not None and order.move in request["legal"]:
                return order.move
            if order.do == "resign":
                raise Resignation(message)
            if order.do == "take_back" and turn["may_take_back"]:
                raise TakeBack
            if order.do == "hint" and "hint" not in turn:
                turn["hint"] = await self._adviser.hint(request)
                self.waiting(turn)
        raise KeyboardInterrupt


def _play(job: TableJob) -> News:
    game = CasualGame(job.invitation, job.out)
    visitor = _Visitor(job, game)
    record = game.play(visitor, job.invitation.ready(_warn), visitor)
    game.save(record, job.out)
    visitor.view.end(record, job.pages.reader)
    visitor.waiting()
    return _replay(job, record.id)


def _review(job: TableJob, game_id: int) -> News:
    field = Adviser(job.invitation.settings, _warn).field
    judge = Judge(ADVISER, field.bots[ADVISER].fingerprint, field.launches[ADVISER], 1)
    with open_results(job.out) as results, open_reviews(reviews_of(job.out)) as reviews:
        judging = Judging(results, reviews, judge)
        judging.run(games_of(results, _Visitor.name, {game_id}), _REVIEW_S, lambda *_: None)
    if judging.interrupted:
        raise KeyboardInterrupt
    return _replay(job, game_id)


def _replay(job: TableJob, game_id: int) -> News:
    with open_results(job.out) as results:
        replay = job.pages.own_game(results, results.record(game_id), PERSON_SEAT)
    return News(saved=game_id, replay=replay)


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt, EOFError, pickle.UnpicklingError):
        with open(0, "rb", closefd=False) as server:  # no order comes before our first news
            job: TableJob = pickle.load(server)
        _orders.listen(system.interrupt_main_thread)
        try:
            with leaving_no_strays():
                tell(_review(job, job.review) if job.review else _play(job))
        except (ArenaError, OSError) as error:
            tell(News(trouble=str(error)))
    os._exit(0)  # a thread may be in the middle of a read


if __name__ == "__main__":
    main()
