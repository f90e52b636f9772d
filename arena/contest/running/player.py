"""The one long run of a contest. Entrants join and leave while its tables play on.

A thread gets bots ready, since a build may take minutes. The run then takes them in between two
commits.
"""

import threading
from collections import Counter
from collections.abc import Callable, Container
from dataclasses import replace as changed
from functools import partial
from queue import Empty, SimpleQueue
from time import monotonic

from msgspec.structs import replace

from arena.bots import cache
from arena.bots.field import Field, Versions, ready_field
from arena.bots.sandbox.launch import Launch
from arena.bots.source.entry import Entry
from arena.contest.ledger.contents import Final
from arena.contest.running.jobs import Job, News, PlayJob
from arena.errors import HostError, InputError
from arena.executors.local.executor import open_tables
from arena.records.key import Entrant
from arena.results.store import database
from arena.results.store.setup import Setup, Unranked
from arena.results.store.writer import Store, open_store
from arena.text import listing, printable, shorten
from arena.tournament.changed_inputs import InputWatch
from arena.tournament.formats import can_play, format_of, setup_of
from arena.tournament.formats.base import Format
from arena.tournament.formats.swiss import most_rounds
from arena.tournament.play import enter, unranked_for
from arena.tournament.revisions import entrants_of, stored_versions
from arena.tournament.runner import Director, Runner

_PULSE_S = 1
# How soon to try again with bots that the host could not get ready.
_RETRY_S = 15
# Each change of field costs a new plan, so arrivals are taken together.
_GATHER_S = 1


def play(job: PlayJob, later: "SimpleQueue[Job]", tell: Callable[[News], None]) -> News:
    """Play a job, and the changes of field that come in `later`.

    A final ends when it has been played. Any other job ends only with the process.
    """
    versions = stored_versions([job.practice, job.out] if job.final else [job.out])
    with database.locked(job.out), open_store(job.out) as store:
        store.follow_renames(job.renames)
        director = _Director(job, versions, store, tell)
        threading.Thread(target=director.readier.run, args=[later], daemon=True).start()
        runner = Runner(store, None, job.tournament.limits.faults_allowed, director)
        runner.run(partial(open_tables, job.cores, director.launches), director)
    if runner.interrupted:
        raise KeyboardInterrupt
    return News(done=True, value=director.job_number)


class _Readier:
    """The thread's work of getting each job's bots ready.

    `latest` is the newest job whose bots have all been tried, with what came of each.
    """

    def __init__(self, job: PlayJob, versions: Versions, warn: Callable[[str], None]) -> None:
        self.job = job
        self.latest: tuple[PlayJob, Field] | Exception | None = None
        self._warn = warn
        self._field = Field(job.tournament.limits)
        self._tried: dict[str, Entry] = {}
        self._versions = dict(versions)

    def run(self, later: "SimpleQueue[Job]") -> None:
        try:
            watch = InputWatch(self.job.tournament, self.job.out)
            while True:
                self._get_ready(self.job)
                try:
                    job = later.get(timeout=_RETRY_S)
                    while not later.empty():
                        job = later.get()
                except Empty:
                    watch.tell_changes(self._warn)
                    self._tried = {n: e for n, e in self._tried.items() if n in self._field.bots}
                else:
                    assert isinstance(job, PlayJob)
                    self.job = job
        except Exception as error:
            self.latest = error

    def _get_ready(self, job: PlayJob) -> None:
        tournament, old = job.tournament, self._field
        wanted = {entry.name: entry for entry in tournament.entries}
        same = {name for name, entry in wanted.items() if self._tried.get(name) == entry}
        # A bot that is broken by its own fault stays so.
        same |= {name for name in old.broken if name in wanted and name not in job.required}
        field = changed(
            old,
            bots={name: bot for name, bot in old.bots.items() if name in same},
            prepared={name: prepared for name, prepared in old.prepared.items() if name in same},
            broken={name: error for name, error in old.broken.items() if name in same},
            held={name: error for name, error in old.held.items() if name in same},
        )
        self._add(field, job, [entry for name, entry in wanted.items() if name not in same])
        in_use = {bot.snapshot for bot in field.bots.values()}
        for snapshot in {bot.snapshot for bot in old.bots.values()} - in_use:
            if snapshot:
                cache.release(snapshot)
        self._field, self._tried, self.latest = field, wanted, (job, field)

    def _add(self, field: Field, job: PlayJob, entries: list[Entry]) -> None:
        if not entries:
            return
        tournament = job.tournament
        rivals = (entry for entry in tournament.entries if entry not in entries)
        hidden = tournament.hiding(rivals).secrets
        try:
            added = ready_field(
                entries, field.limits, hidden, self._warn, self._versions, may_hold=True
            )
        except (HostError, OSError) as error:  # as with no sandbox. Those that are ready play on.
            field.held |= {entry.name: HostError(str(error)) for entry in entries}
            return
        field.bots |= added.bots
        field.prepared |= added.prepared
        field.broken |= added.broken
        field.held |= added.held
        self._versions |= {bot.program: added.installed_for(n) for n, bot in added.bots.items()}


class _Director(Director):
    def __init__(
        self, job: PlayJob, versions: Versions, store: Store, tell: Callable[[News], None]
    ) -> None:
        self.readier = _Readier(job, versions, self.warn)
        self.launches: dict[str, Launch] = {}
        self.tables, self.job_number = job.tables, job.number
        self._store = store
        self._tell = tell
        self._taken: object = None
        self._playing: Setup | None = None
        self._awaited: dict[str, str] = {}
        self._pulse_at = self._gather_at = 0.0

    def warn(self, message: str) -> None:
        self._tell(News(warning=printable(message)))

    def update(self, done: int, total: int) -> None:
        if monotonic() < self._pulse_at:
            return
        self._pulse_at, stalled = monotonic() + _PULSE_S, ""
        if self._store.is_held_up:
            stalled = f"Another program is reading {self._store.path}, so games can't be saved."
        elif self._awaited:
            name, why = next(iter(self._awaited.items()))
            stalled = (
                f"The games of {shorten(listing(self._awaited), 300)} are kept, and the rest of "
                f"them are waiting. Mend this, or use `arena contest withdraw`. {name}: {why}"
            )
        self._tell(News(pulse=printable(stalled)))
        self._tell(News(value=self.is_idle))

    def may_end(self) -> bool:
        return self.readier.job.final is not None and bool(self._taken) and not self._awaited

    def new_format(self) -> Format | None:
        self.tables, latest = self.readier.job.tables, self.readier.latest
        if isinstance(latest, Exception):
            raise latest
        if not latest or latest is self._taken or monotonic() < self._gather_at:
            return None
        self._taken, (job, field) = latest, latest
        self.job_number = job.number
        if job.final:
            self._follow_final(job.final)
        setup, layout = self._setup_for(job, field), job.tournament.layout
        present = tuple(entrant for entrant in setup.entrants if entrant.name not in self._awaited)
        if job.keeps_others:
            setup = _with_others(setup, self._store.setup, job.tournament.lineups)
        # A field that is too small to play leaves the standings as they were.
        if can_play(setup, layout) or job.removed or job.final:
            enter(self._store, setup, format_of(setup, layout), job.struck_out)
        setup = replace(self._store.setup, entrants=present)
        is_whole = format_of(setup, layout).fixed_pairings or not self._awaited
        if not (is_whole and can_play(setup, layout)):
            setup = replace(setup, format="round-robin", entrants=())
        if setup == self._playing:
            return None
        self._playing, self._gather_at = setup, monotonic() + _GATHER_S
        self.launches |= {
            entrant.name: field.prepared[entrant.name].launch for entrant in setup.entrants
        }
        return format_of(setup, layout)

    def _follow_final(self, final: Final) -> None:
        done = Counter(rejudged.name for rejudged in self._store.rejudged())
        for finalist in final.finalists:
            for result in finalist.rejudged[done[finalist.name] :]:
                self._store.rejudge(finalist.name, result)
        if final.is_finished and final.takes_late_work:  # the site shows its games by now
            self._store.begin_series()

    def _has_changed(self, known: Entrant, now: Entrant) -> bool:
        """Return whether an entrant is no longer the revision that was stored for it.

        An earlier format's revision that never ran is not taken over, so it may be replaced.
        """
        if now == known:
            return False
        earlier = [
            revision.number
            for revision in self._store.revisions(known.name)
            if revision.bots is None
        ]
        return not (known.revision in earlier and self._store.never_ran(known.name, known.revision))

    def _setup_for(self, job: PlayJob, field: Field) -> Setup:
        tournament = job.tournament
        ready = {
            entrant.name: entrant
            for entrant in entrants_of(tournament, field, self._store, self.warn)
        }
        stored = {entrant.name: entrant for entrant in self._store.setup.entrants}
        errors = field.errors
        entrants: list[Entrant] = []
        unranked, self._awaited = [], {}
        for name in tournament.lineups:
            error, known = errors.get(name), stored.get(name)
            may_change = job.final and job.final.takes_late_work and name not in tournament.house
            is_fixed = bool(job.final and stored and not may_change)
            is_required = name in job.required or bool(known and job.final)
            has_a_place = known or (job.final and not is_fixed)
            if is_fixed and known and not error and self._has_changed(known, ready[name]):
                error = InputError("it has changed since the final began. Put it back as it was.")
            if not error and (known or is_required or not is_fixed):
                entrants.append(ready[name])
            elif error and (is_required or (name in field.held and has_a_place)):
                self._awaited[name] = str(error)
                # An entrant that is not ready yet holds its place, so that the pairings stand.
                entrants.append(known or Entrant(name, 1, (name,)))
            elif error:
                unranked.append(
                    unranked_for(name, name, error)
                    if isinstance(error, InputError)
                    else Unranked(name, "the site can't get it ready yet.", printable(str(error)))
                )
                self.warn(f"Not ranked: {name}: {error}")
        return replace(
            setup_of(tournament, tuple(entrants)),
            # A field that is still small has room for fewer rounds.
            rounds=tournament.rounds and min(tournament.rounds, max(1, most_rounds(len(entrants)))),
            unranked=tuple(unranked),
            is_endless=tournament.traits.keeps_old_revisions and not job.final,
            # A house bot may be the teacher's own solution, so it is as private as an upload.
            named=tuple(entry.name for entry in tournament.entries if entry.is_sample),
        )


def _with_others(setup: Setup, stored: Setup, in_play: Container[str]) -> Setup:
    """Return the setup with those stored entrants added who are not in play."""
    entrants = {entrant.name: entrant for entrant in stored.entrants if entrant.name not in in_play}
    entrants |= {entrant.name: entrant for entrant in setup.entrants}
    unranked = [entrant for entrant in stored.unranked if entrant.name not in in_play]
    return replace(setup, entrants=tuple(entrants.values()), unranked=(*unranked, *setup.unranked))
