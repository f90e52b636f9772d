"""A run of a tournament, from its settings to a results file that lacks nothing."""

import math
import secrets
from collections.abc import Callable, Container, Sequence
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from arena.bots.field import Field, Versions, ready_field, refuse_broken
from arena.errors import InputError
from arena.executors.executor import Hosting
from arena.executors.local.executor import open_local
from arena.options import Message, Option, joined
from arena.records.key import Entrant
from arena.records.terms import Clock, Terms
from arena.results import paths
from arena.results.store import database
from arena.results.store.reader import open_results
from arena.results.store.setup import Setup, Unranked
from arena.results.store.writer import Store, open_store
from arena.spades.layout import Layout
from arena.text import listing, printable, shorten
from arena.tournament.changed_inputs import InputWatch
from arena.tournament.config.settings import Tournament
from arena.tournament.formats import check_field, format_of, setup_of
from arena.tournament.formats.base import Format
from arena.tournament.formats.ladder import MAX_RETIRED
from arena.tournament.formats.timed import Timed
from arena.tournament.revisions import entrants_of, stored_versions
from arena.tournament.runner import OpenExecutor, Progress, Runner

_USE_FRESH = Message("Use ", Option("fresh"))


class Run(NamedTuple):
    """The outcome of a run.

    `finished` is false if the run was interrupted. `kept` is the number of games from earlier runs
    that still count.
    """

    finished: bool
    played: int
    kept: int


def play_tournament(
    tournament: Tournament,
    out: Path,
    hosting: Hosting,
    progress: Progress,
    fresh: bool = False,
    skip_broken: bool = False,
    make_format: Callable[[Setup, Layout], Format] = format_of,
    deadline: float = math.inf,
    follows: Sequence[Path] = (),
) -> Run:
    """Play the games that the results file `out` lacks.

    Once the monotonic clock passes `deadline`, only the round that has begun is finished. Bots get
    the packages that they have played with in `out`, or else in one of the files in `follows`.
    """
    check_field(tournament, list(tournament.lineups))
    with database.locked(out):
        exists = database.has_results(out)
        if exists:
            with open_results(out) as results:  # which also undoes a commit that a kill cut short
                if not fresh:
                    refuse_other_terms(tournament, results.terms, results.setup, out)
        versions = stored_versions(follows if fresh else [*follows, out])
        watch = InputWatch(tournament, out)
        field, unranked = _ready(tournament, out, versions, skip_broken, progress)
        open_executor = _executor_for(hosting, field, tournament.clock, progress.warn)
        if exists and fresh:
            kept = out.rename(paths.unused(out.with_name(f"{out.stem}.old{out.suffix}")))
            progress.warn(f"The earlier results are kept in {kept}.")
        if fresh or not exists:
            start_results(tournament, out)

        with open_store(out) as store:
            entrants = entrants_of(tournament, field, store, progress.warn)
            _tell_of_new_deals(entrants, store.setup, progress.warn)
            setup = replace(setup_of(tournament, entrants), unranked=unranked)
            enter(store, setup, make_format(setup, tournament.layout))
            format = make_format(store.setup, tournament.layout)
            # A ladder has no rounds, and a comparison has only one pairing.
            traits = tournament.traits
            if deadline < math.inf and not (traits.keeps_old_revisions or traits.is_experiment):
                format, deadline = Timed(format, deadline), math.inf
            runner = Runner(store, format, tournament.limits.faults_allowed, progress, deadline)
            runner.run(open_executor)
            watch.tell_changes(progress.warn)
            if tournament.is_open_ended:
                store.end_plan_here()
                store.commit(progress.warn)
            kept_games = store.count() - runner.played
            return Run(not runner.interrupted, runner.played, kept_games)


def _tell_of_new_deals(
    entrants: Sequence[Entrant], before: Setup, warn: Callable[[str], None]
) -> None:
    known = {entrant.series for entrant in before.entrants}
    names = [entrant.name for entrant in entrants if entrant.series and entrant.series not in known]
    if names:
        warn(
            "The earlier deals have been shown, so these play new ones: "
            f"{shorten(listing(names), 1000)}."
        )


def _executor_for(
    hosting: Hosting, field: Field, clock: Clock, warn: Callable[[str], None]
) -> OpenExecutor:
    is_debugged = any(launch.is_attended for launch in field.launches.values())
    if field.functions or is_debugged:
        if hosting.cluster and is_debugged:
            raise InputError("--debug runs bots at this terminal, so leave out --cluster.")
        if hosting.cluster:
            raise InputError(
                f"{listing(field.functions)} can't go to a cluster, since a function plays in this "
                "process. `arena.run_bot` makes a program of it."
            )
        from arena.executors.in_process import open_in_process  # it loads the whole referee

        return partial(open_in_process, field, hosting.trace)
    if hosting.cluster is None:
        return partial(open_local, hosting, field, warn)
    if not find_spec("distributed"):
        raise InputError(
            Message(
                Option("cluster", None),
                ' needs the `cluster` extra. In the arena\'s folder, run: pip install ".[cluster]"',
            )
        )
    from arena.executors.dask.executor import open_cluster

    return partial(open_cluster, hosting, field, clock, warn)


def start_results(tournament: Tournament, out: Path) -> None:
    """Create an empty results file, with the tournament's seed or else a new secret one."""
    seed = tournament.seed or secrets.token_hex(32)
    is_panel = tournament.traits.has_house_bots
    terms = Terms(
        tournament.rules, tournament.clock, seed, tournament.deals, is_panel, tournament.starts
    )
    database.create(out, terms, Setup(tournament.name, tournament.format))


def _ready(
    tournament: Tournament, out: Path, versions: Versions, skip_broken: bool, progress: Progress
) -> tuple[Field, tuple[Unranked, ...]]:
    lineups = tournament.lineups
    playing = {bot for bots in lineups.values() for bot in bots}
    entries = [entry for entry in tournament.entries if entry.name in playing]
    if idle := [entry for entry in tournament.entries if entry.name not in playing]:
        progress.warn(f"In no team, and so not playing: {listing(e.name for e in idle)}.")
    hidden = [*tournament.hiding(idle).secrets, out, paths.FOLDER]
    field = ready_field(entries, tournament.limits, hidden, progress.warn, versions)

    field.tell_notes(progress.warn)

    unranked = tuple(
        unranked_for(name, bot, field.broken[bot])
        for name, bots in lineups.items()
        for bot in [bot for bot in bots if bot in field.broken][:1]
    )
    left_out = {entrant.name for entrant in unranked}
    able = [name for name in lineups if name not in left_out]
    if not skip_broken or len(able) < tournament.layout.teams:
        could_skip = len(able) >= tournament.layout.teams
        advice = Message("Add ", Option("skip_broken"), " to play without them.")
        refuse_broken(entries, field, advice if could_skip else "")
    if tournament.traits.has_challenger and able[0] != next(iter(lineups)):
        refuse_broken(entries, field, "A gauntlet can't go on without its first entrant.")
    if left_out.intersection(tournament.house):
        refuse_broken(entries, field, "A panel can't go on without all of its house bots.")
    check_field(tournament, able)
    return field, unranked


def unranked_for(entrant: str, bot: str, error: InputError) -> Unranked:
    whose = "" if bot == entrant else f"{bot}: "
    return Unranked(entrant, printable(whose + error.cause), printable(error.for_host))


def enter(store: Store, setup: Setup, format: Format, struck_out: Container[str] = ()) -> None:
    """Store a setup, with the packages that each of its entrants plays without.

    A ladder's old revisions retire, except for those of the entrants who are `struck_out`.
    """
    if setup.traits.keeps_old_revisions:
        before, present = store.setup, set(setup.entrants)
        known = dict.fromkeys([*before.retired, *before.entrants])
        gone = [
            entrant
            for entrant in known
            if entrant not in present and entrant.name not in struck_out
        ]
        setup = replace(setup, retired=tuple(gone[-MAX_RETIRED:]))
    lacking = ((entrant.name, store.left_out(entrant)) for entrant in setup.entrants)
    left_out = {name: packages for name, packages in lacking if packages}
    store.enter(replace(setup, left_out=left_out), replan=not format.fixed_pairings)
    store.try_commit()


def refuse_other_terms(
    tournament: Tournament, stored: Terms, setup: Setup, out: Path, way_out: str = _USE_FRESH
) -> None:
    if changes := changed_terms(tournament, stored, setup):
        raise InputError(
            Message(
                f"{out} was played on other terms: ",
                changes,
                ". Its games can't be counted with new ones. ",
                way_out,
                " to start over, or ",
                Option("out", None),
                " for another file.",
            )
        )


def changed_terms(tournament: Tournament, stored: Terms, setup: Setup) -> str:
    """Say how the tournament's terms differ from the stored ones, or return "" if they don't."""

    def changes(table: str, old: object, new: object) -> list[str]:
        before, after = msgspec.to_builtins(old), msgspec.to_builtins(new)
        return [
            f"[{table}] {key} was {_spelt(before[key])} and is now {_spelt(after[key])}"
            for key in before
            if before[key] != after[key]
        ]

    clock = replace(tournament.clock, enforced=stored.clock.enforced)
    differences = changes("rules", stored.rules, tournament.rules)
    differences += changes("clock", stored.clock, clock)
    if clock != tournament.clock:
        was_off = Message("the clock was off (", Option("no_clock"), ")")
        differences.append("the clock was on" if clock.enforced else was_off)
    if tournament.seed not in (None, stored.seed):
        differences.append("the seed is not the same")
    if tournament.deals != stored.deals:
        differences.append("the deals are not the same")
    if stored.is_casual:
        differences.append("it holds a person's games")
    if tournament.starts != stored.starts:
        differences.append("it holds single hands")
    is_apart = setup.traits.has_own_pairings or tournament.traits.has_own_pairings
    if setup.format != tournament.format and is_apart:
        differences.append(f"the format was {setup.format} and is now {tournament.format}")
    if not differences:
        return ""
    return joined(" and ", [joined(", ", differences[:-1]), differences[-1]])


def _spelt(value: object) -> str:
    return "off" if value is None else str(value)
