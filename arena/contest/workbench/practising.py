"""A practice job, in a process of its own: games, a decision asked again, or some of a review.

Each practice has its own results file and its own random seed, so nothing here opens the contest's.
"""

import math
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path

from arena import shipped
from arena.bots import cache
from arena.bots.field import Field, ready_field
from arena.bots.sandbox.confined import why_unavailable
from arena.bots.sandbox.stopwatch import InDoubt
from arena.bots.source.entry import Entry
from arena.contest.workbench.messages import (
    Asking,
    Findings,
    Games,
    Played,
    PracticeJob,
    Progress,
    Reviewing,
)
from arena.errors import HostError
from arena.executors.executor import Fixture, Sitting
from arena.executors.local.orphans import leaving_no_strays
from arena.executors.sitting import play_sitting
from arena.records.fault import SLOW_FAULTS
from arena.records.key import Entrant, GameKey, Pairing
from arena.records.messages import game_start
from arena.records.record import GameRecord
from arena.records.replay import Replay
from arena.records.terms import Terms
from arena.referee.ask import Question, ask_in_turn
from arena.referee.tasks import run_interruptibly
from arena.results.paths import reviews_of
from arena.results.store import database
from arena.results.store.reader import open_results
from arena.results.store.setup import Setup
from arena.results.store.writer import Store, open_store
from arena.review.games import games_of
from arena.review.judgement import JudgeFailed
from arena.review.judging import USUAL_JUDGE, Judge, Judging
from arena.review.points import points_of
from arena.review.store import open_reviews
from arena.review.summary import Listing, review_of
from arena.spades.layout import Layout
from arena.system import system
from arena.text import printable
from arena.views.faults import error_text, fault_text, own_fault_text
from arena.views.tables.review import NO_HABIT, loss_tables, points_table, ranking_text
from arena.views.values import values_text

# Each hang costs a whole clock, and the second shows that the first was no accident.
_MOST_HANGS = 2
_MISTAKES_LISTED = 10
# A review is made in parts of this length, so that it never keeps games waiting.
_REVIEW_S = 3

Tell = Callable[[Progress], None]
Warn = Callable[[str], None]


class _Unready(Exception):
    """The reason why a bot can't play, in words for the person who is practising."""


def practise(job: PracticeJob, tell: Tell, warn: Warn) -> None:
    system.become_worker()
    try:
        with leaving_no_strays():
            match job.task:
                case Games(bot=bot, opponent=opponent):
                    with _ready(job, [bot, opponent], tell, warn) as field:
                        _play(job, job.task, field, tell)
                case Asking(bot=bot):
                    with _ready(job, [bot], tell, warn) as field:
                        _ask(job, job.task, field, tell)
                case Reviewing():
                    _review(job, job.task, tell, warn)
                case None:
                    why_unavailable()  # the sandbox's self-test, which is made once
    except (_Unready, InDoubt) as error:
        tell(Progress(error=printable(str(error))))


def _field_of(job: PracticeJob, entries: list[Entry], warn: Warn) -> Field:
    contest = job.tournament
    return ready_field(entries, contest.limits, contest.hiding(contest.entries).secrets, warn)


@contextmanager
def _ready(job: PracticeJob, entries: list[Entry], tell: Tell, warn: Warn) -> Iterator[Field]:
    """Build the bots, of which the first is the contestant's, and yield their field.

    The copy of the contestant's bot takes the place of their last in the cache, which would
    otherwise grow with every edit.
    """
    field, own = _field_of(job, entries, warn), entries[0].name
    try:
        for name, error in field.broken.items():
            if not job.reader.sees(name):
                raise _Unready(f"{name} can't be built or started. Choose another opponent.")
            raise _Unready(f"{name}: {error_text(error, job.reader)}")
        snapshot = field.bots[own].snapshot or ""
        tell(Progress(snapshot=snapshot, note=printable(" ".join(field.notes_on(own)))))
        yield field
    finally:
        for bot in field.bots.values():
            cache.release(bot.snapshot or "")
    if job.last_snapshot not in ("", snapshot):
        cache.discard(cache.Item("bot", "", job.last_snapshot, 0, 0))


def _play(job: PracticeJob, task: Games, field: Field, tell: Tell) -> None:
    contest, own, other = job.tournament, task.bot.name, task.opponent.name
    # With three teams or more, the opponent takes all the other places.
    others = [Entrant(other, number, (other,)) for number in range(1, contest.layout.teams)]
    pairing = Pairing.against(Entrant(own, 1, (own,)), others)
    if not database.has_results(task.out):
        terms = Terms(contest.rules, contest.clock, secrets.token_hex(32))
        database.create(task.out, terms, Setup(contest.name, entrants=tuple(pairing.entrants)))
    hangs = 0

    def finish(record: GameRecord) -> None:
        nonlocal hangs
        store.add(pairing, [record])
        store.commit()
        if record.forfeit and record.forfeit.kind in SLOW_FAULTS:
            hangs += 1
        faults = [fault_text(fault, job.reader) for fault in record.faults if fault.bot == own]
        played = _as_played(record, own, contest.layout)
        tell(Progress(played=played, fault=printable(faults[0]) if faults else ""))

    with open_store(task.out) as store:
        while sitting := _next_sitting(store, pairing, task.games, contest.limits.faults_allowed):
            if hangs >= _MOST_HANGS:
                tell(Progress(note="The rest were not played, since a bot ran out of time twice."))
                break
            run_interruptibly(partial(play_sitting, sitting, field.launches, {}, False, finish))
        if games := games_of(store, own):
            tell(Progress(points=points_table(own, points_of(store, games))))


def _next_sitting(store: Store, pairing: Pairing, games: int, faults: int) -> Sitting | None:
    """Return the unplayed games of one seating. No process then meets a deal twice."""
    terms = store.terms
    reserved = store.reserve(pairing, range(-(-games // terms.layout.teams)))
    due = [(game, number, rotation) for game, number, rotation in reserved if game <= games]
    if not due:
        return None
    keys = {game: GameKey(pairing, number, rotation) for game, number, rotation in due}
    first = keys[min(keys)]
    fixtures = tuple(
        Fixture(game, key.set_number) for game, key in keys.items() if key.order == first.order
    )
    bots = tuple(first.seats(terms.layout))
    return Sitting(pairing, first.rotation, bots, fixtures, terms, faults, math.inf)


def _as_played(record: GameRecord, own: str, layout: Layout) -> Played:
    seats = [seat for seat, bot in enumerate(record.key.seats(layout)) if bot == own]
    team, firsts = seats[0], record.places.count(1)
    return Played(
        game=record.id,
        result="lost" if record.places[team] > 1 else "won" if firsts == 1 else "drawn",
        scores=record.scores[team:] + record.scores[:team],
        seats=seats,
        faults=sum(fault.bot == own for fault in record.faults),
    )


def _ask(job: PracticeJob, task: Asking, field: Field, tell: Tell) -> None:
    with open_results(task.out) as results:
        terms = results.terms
        decisions = Replay(terms, results.record(task.game)).decisions()
        if not (decision := next(islice(decisions, task.move, None), None)):
            raise _Unready("That game has no such decision.")
    name, request = task.bot.name, decision.request
    question = Question(game_start(terms.rules, request["seat"]), request)
    (answer,) = ask_in_turn(name, field.launches[name], terms.clock, [question], lambda _: None)
    if answer.interrupted:
        raise KeyboardInterrupt
    if answer.fault:
        raise _Unready(own_fault_text(answer.fault, job.reader))
    said = {"note": answer.note or "", "values": values_text(answer.values), "log": answer.log}
    tell(Progress(answer={"move": answer.move} | {k: printable(v) for k, v in said.items()}))


def _review(job: PracticeJob, task: Reviewing, tell: Tell, warn: Warn) -> None:
    field = _field_of(job, [Entry(USUAL_JUDGE, shipped.SAMPLES / USUAL_JUDGE)], warn)
    if field.broken:
        raise HostError(f"The judge can't be built: {field.broken[USUAL_JUDGE]}")
    judge = Judge(USUAL_JUDGE, field.bots[USUAL_JUDGE].fingerprint, field.launches[USUAL_JUDGE], 1)
    with open_results(task.out) as results, open_reviews(reviews_of(task.out)) as reviews:
        games = games_of(results, task.name)
        sample = [played for played in games if played.game in task.games]
        judging = Judging(results, reviews, judge)
        try:
            for is_done, seconds in ((True, math.inf), (False, _REVIEW_S)):
                part = [played for played in sample if (played.game in task.done) == is_done]
                judging.run(part, seconds, lambda *_: None)
        except JudgeFailed as failure:
            raise HostError(f"The judge failed: {failure.fault.cause}.") from None
        points = points_of(results, games)
    if judging.interrupted:
        raise KeyboardInterrupt
    begun = [judged for judged in judging.games if judged.hands]
    whole = {judged.played.game for judged in judging.games if not judged.due}
    unfinished = {played.game for played in sample} - whole
    # The path is for commands, which the page shows as links.
    review = review_of(task.name, points, USUAL_JUDGE, begun, Path(), Listing(_MISTAKES_LISTED), [])
    done = sorted(task.games - unfinished)
    ranking = ranking_text(review.habits) if review.habits else NO_HABIT
    tables = loss_tables(review) if review.kinds else []
    tell(Progress(findings=Findings(done, review.habits, ranking, tables, review.decisions)))
