"""An appeal: one entrant of a panel plays its deals again, and its old result is kept."""

from pathlib import Path

from arena.course.marks import Marks, marks_of
from arena.course.without_site import class_of_run
from arena.errors import InputError
from arena.executors.executor import Hosting
from arena.options import Message
from arena.records.terms import Terms
from arena.results.store import database
from arena.results.store.setup import Setup
from arena.results.store.writer import open_store
from arena.text import count, names_meant, shorten, suggest
from arena.tournament.config.settings import Tournament
from arena.tournament.play import Run, changed_terms, play_tournament
from arena.tournament.runner import Progress


def refuse_unless_panel(tournament: Tournament) -> None:
    if not tournament.traits.has_house_bots:
        raise InputError(
            f"Only a panel's entrants can be rejudged. In a {tournament.format}, playing one again "
            "would change its opponents' results too."
        )


def refuse_changed_terms(tournament: Tournament, terms: Terms, setup: Setup, path: Path) -> None:
    if changes := changed_terms(tournament, terms, setup):
        raise InputError(
            Message(
                f"{path} was played on other terms: ",
                changes,
                ". An appeal must have the same rules and clock as everyone's games, so put "
                f"{tournament.source} back as it was.",
            )
        )


def entrant_named(marks: Marks, spelling: str) -> str:
    names = dict.fromkeys(row.line.entrant for row in marks.rows if row.line.entrant)
    meant = names_meant(spelling.strip(), names)
    if len(meant) != 1:
        raise InputError(
            f"There is no entrant {shorten(spelling, 100)}. {suggest(spelling, names)}"
        )
    return meant[0]


def result_text(marks: Marks, name: str) -> str:
    """Return an entrant's result in a sentence, for the log."""
    name = entrant_named(marks, name)
    row = next(row for row in marks.rows if row.line.entrant == name)
    if not (standing := row.standing):
        return f"Its status was `{row.line.status}`. {row.line.why}".rstrip()
    mark = f", for a mark of {row.mark.value:.2f}" if row.mark else ""
    return (
        f"Of {count(standing.games, 'game')} it won {standing.wins:,}, drew {standing.draws:,} and "
        f"lost {standing.losses:,}, with {count(standing.forfeits, 'forfeit')}{mark}."
    )


def rejudge(
    tournament: Tournament, results: Path, name: str, progress: Progress
) -> tuple[Run, str]:
    """Play an entrant again, with no site. Return the run, and its results before and after."""
    refuse_unless_panel(tournament)
    marks = marks_of(class_of_run(tournament, results, None))
    name = entrant_named(marks, name)
    before = result_text(marks, name)
    with database.locked(results), open_store(results) as store:
        refuse_changed_terms(tournament, store.terms, store.setup, results)
        store.rejudge(name, before)
        store.commit(progress.warn)
    run = play_tournament(tournament, results, Hosting(), progress, skip_broken=True)
    after = result_text(marks_of(class_of_run(tournament, results, None)), name)
    return run, f"{name} is rejudged.\nBefore: {before}\nNow: {after}"
