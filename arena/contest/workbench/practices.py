"""A site's practice games: taking requests within the limits, and keeping what comes of them.

Each practice has a folder in the site's, with its own results file. None is rated or backed up.
"""

import shutil
import tempfile
import time
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import msgspec

from arena.bots.source.entry import Entry
from arena.contest.contest import Contest
from arena.contest.deadlines import is_barred, may_upload
from arena.contest.ledger.contents import Upload
from arena.contest.running.turns import TURNED_OFF, Turn, Turns
from arena.contest.uploads import SOON_S, Refusal, too_often
from arena.contest.workbench.messages import Asking, Games, PracticeJob, Progress, Reviewing
from arena.contest.workbench.opponents import Opponent, opponents_of
from arena.contest.workbench.practice import Practice, Question
from arena.course.people import Person
from arena.text import one_line, shorten, suggest
from arena.views.privacy import PUBLIC

USUAL_GAMES, MAX_GAMES = 4, 100
# These limits are for each contestant. A question counts as a request.
MAX_UNFINISHED, REQUESTS_PER_WINDOW, WINDOW_S = 3, 30, 300
KEPT, KEPT_DAYS = 10, 7
# Habits need more evidence than the one game that is open.
_GAMES_FOR_HABITS = 12
_RECORD, _RESULTS, _BOT = "practice.json", "games.db", "bot"


class Practices:
    def __init__(self, contest: Contest, turns: Turns) -> None:
        self._contest, self._turns = contest, turns
        self._folder = contest.ledger.folder.absolute() / "practice"
        self._all: dict[int, Practice] = {}
        self._turn_of: dict[int, Turn] = {}
        self._review_of: dict[int, Turn] = {}
        self._questions: dict[int, tuple[Question, Turn]] = {}
        self._arriving: Counter[str] = Counter()
        self._asked_at: dict[str, deque[float]] = defaultdict(
            lambda: deque(maxlen=REQUESTS_PER_WINDOW)
        )
        self._snapshots: dict[str, str] = {}
        self._folder.mkdir(exist_ok=True)
        self._load()
        self._last_id = max(self._all, default=0)
        self._clear_away()

    def _load(self) -> None:
        """Load the practices from before a restart.

        A practice that can't be read is removed, since it can be played again.
        """
        for folder in self._folder.iterdir():
            try:
                practice = msgspec.json.decode((folder / _RECORD).read_bytes(), type=Practice)
            except (OSError, msgspec.DecodeError):
                shutil.rmtree(folder, ignore_errors=True)
                continue
            self._all[practice.id], practice.to_review = practice, frozenset()
            if not practice.is_over:
                self._end(practice, "The site was restarted. Play again.")

    def why_closed(self, name: str) -> str:
        """Return why a contestant can't practise now, or else an empty string."""
        contents = self._contest.contents
        if is_barred(contents, name):
            return "You have been disqualified. Ask the organiser."
        if not may_upload(self._contest.tournament, contents, name):
            return "The contest has closed, and so has practice."
        return "" if contents.facts.allows_practice else TURNED_OFF

    @contextmanager
    def request_of(self, name: str) -> Iterator[None]:
        """Hold a contestant's place while a bot arrives or is packed.

        Raises Refusal if practice is closed, or the request is past the limits.
        """
        self._contest.refresh()
        if why := self.why_closed(name):
            raise Refusal("closed", why)
        if self._arriving[name] + self._turns.count(name) >= MAX_UNFINISHED:
            limit = f"You have {MAX_UNFINISHED} practices unfinished, which is the limit."
            raise too_often(limit, SOON_S)
        times, now = self._asked_at[name], time.monotonic()
        if len(times) == times.maxlen and (wait_s := times[0] + WINDOW_S - now) > 0:
            limit = f"{REQUESTS_PER_WINDOW} times in {WINDOW_S // 60} minutes"
            raise too_often(f"You have practised {limit}, which is the limit.", wait_s)
        self._arriving[name] += 1
        try:
            yield
        finally:
            self._arriving[name] -= 1
        times.append(now)

    def opponent(self, name: str, against: str) -> Opponent:
        """Return the opponent called `against`, or raise Refusal.

        A private opponent is refused in the same words as one that does not exist.
        """
        opponents = opponents_of(self._contest, name)
        if against not in opponents:
            shown = one_line(shorten(against, 100))
            problem = f"There is no opponent `{shown}`." if against else "Name an opponent."
            raise Refusal("wrong", f"{problem} {suggest(against, opponents)}")
        return opponents[against]

    def play(
        self, person: Person, bot: Path | Upload, called: str, opponent: Opponent, games: int
    ) -> Practice:
        """Queue games for an upload, or for a file, which is moved into the practice's folder."""
        name, other = person.entrant, opponent.entry
        members = self._contest.contents.members.get(name, [person])
        self._last_id += 1
        practice = Practice(
            id=self._last_id,
            name=name,
            people=frozenset(member.id for member in members),
            asked=time.time(),
            bot=called,
            against=other.name,
            games=games,
            own_bots=(name, other.name) if opponent.kind == "own" else (name,),
            samples=(other.name,) if other.is_sample else (),
        )
        folder = self.results_of(practice).with_name(_BOT)
        folder.mkdir(parents=True)
        ledger = self._contest.ledger
        path = bot.rename(folder / bot.name) if isinstance(bot, Path) else ledger.path_of(bot)
        self._all[practice.id] = practice
        self._keep(practice)
        task = Games(self.results_of(practice), self._entry(name, path), other, games)
        self._turn_of[practice.id] = self._queue(
            name, practice, task, practice.hear, lambda why: self._end(practice, why)
        )
        for earlier in self.all_of(person)[1:]:  # the page has moved on from those
            self._drop_review(earlier)
        self._clear_away()
        return practice

    def _entry(self, name: str, path: Path) -> Entry:
        return self._contest.tournament.as_hand_in(Entry(name, path, is_a_strangers=True))

    def _queue(
        self,
        name: str,
        practice: Practice,
        task: Games | Asking | Reviewing,
        hear: Callable[[Progress], None],
        end: Callable[[str], None],
    ) -> Turn:
        def note_snapshot(progress: Progress) -> None:
            if progress.snapshot:
                self._snapshots[name] = progress.snapshot
            hear(progress)

        reader = replace(practice.reader, own=name if isinstance(task, Asking) else None)
        job = PracticeJob(self._contest.tournament, reader, task, self._snapshots.get(name, ""))
        turn = Turn(name, job, note_snapshot, end)
        self._turns.add(turn)
        return turn

    def _end(self, practice: Practice, why: str) -> None:
        """End a practice. If it was cut short, `why` says so, and its games still stand."""
        practice.hear(Progress(note=why) if practice.played else Progress(error=why))
        practice.is_over = True
        self._turn_of.pop(practice.id, None)
        shutil.rmtree(self.results_of(practice).with_name(_BOT), ignore_errors=True)
        with suppress(OSError):  # it is still known until the site stops
            self._keep(practice)

    def stop(self, practice: Practice) -> None:
        if turn := self._turn_of.get(practice.id):
            self._turns.stop(turn, "It was stopped.")

    def review(self, practice: Practice, game: int) -> None:
        """Have a game judged, and the first few too, when nobody is waiting to play."""
        if not self.why_closed(practice.name):
            first = {played.game for played in practice.played[:_GAMES_FOR_HABITS]}
            practice.to_review, practice.review_error = practice.to_review | first | {game}, ""
            self._go_on_reviewing(practice)

    def _go_on_reviewing(self, practice: Practice) -> None:
        def hear(progress: Progress) -> None:
            practice.findings = progress.findings or practice.findings
            practice.review_error = progress.error

        def end(why: str) -> None:
            del self._review_of[practice.id]
            practice.review_error = practice.review_error or why
            with suppress(OSError):
                self._keep(practice)
            self._go_on_reviewing(practice)

        if practice.awaits_review and practice.id not in self._review_of:
            games = practice.to_review | practice.reviewed
            task = Reviewing(self.results_of(practice), practice.name, games, practice.reviewed)
            self._review_of[practice.id] = self._queue(practice.name, practice, task, hear, end)

    def _drop_review(self, practice: Practice) -> None:
        practice.to_review = frozenset()
        if turn := self._review_of.get(practice.id):
            self._turns.stop(turn, "", if_waiting=True)

    def ask(self, person: Person, bot: Path, practice: Practice, game: int, move: int) -> None:
        """Queue a decision for the bot in a file, in place of this person's last question.

        The file is moved into the site's folder.
        """
        if last := self._questions.get(person.id):
            self._turns.stop(last[1], "")
        folder = Path(tempfile.mkdtemp(dir=self._folder))
        entry = self._entry(person.entrant, bot.rename(folder / bot.name))
        question = Question(practice.id, game, move)

        def end(why: str) -> None:
            question.hear(Progress(error=why))
            shutil.rmtree(folder, ignore_errors=True)

        task = Asking(self.results_of(practice), entry, game, move)
        turn = self._queue(person.entrant, practice, task, question.hear, end)
        self._questions[person.id] = question, turn

    def question_of(self, person: Person) -> Question | None:
        return self._questions[person.id][0] if person.id in self._questions else None

    def warm_up(self) -> None:
        """Start a process, for someone who is likely to press Play soon."""
        self._turns.warm_up(PracticeJob(self._contest.tournament, PUBLIC))

    def of(self, person: Person, number: int) -> Practice | None:
        practice = self._all.get(number)
        return practice if practice and person.id in practice.people else None

    def all_of(self, person: Person) -> list[Practice]:
        """Return a person's practices, the newest first."""
        return sorted((p for p in self._all.values() if person.id in p.people), key=lambda p: -p.id)

    def place_of(self, practice: Practice) -> int | None:
        """Return a practice's place in the queue, from 1, or None if it is not waiting."""
        return self._turns.place_of(self._turn_of.get(practice.id))

    def results_of(self, practice: Practice) -> Path:
        return self._folder / str(practice.id) / _RESULTS

    def _keep(self, practice: Practice) -> None:
        self.results_of(practice).with_name(_RECORD).write_bytes(msgspec.json.encode(practice))

    def _clear_away(self) -> None:
        later: Counter[str] = Counter()
        for number in sorted(self._all, reverse=True):
            practice = self._all[number]
            later[practice.name] += 1
            is_old = practice.asked < time.time() - KEPT_DAYS * 24 * 3600
            is_in_use = number in self._turn_of or number in self._review_of
            # The newest practice is kept, since its folder says which numbers have been used.
            if (is_old or later[practice.name] > KEPT) and not is_in_use and number < self._last_id:
                shutil.rmtree(self.results_of(self._all.pop(number)).parent, ignore_errors=True)
