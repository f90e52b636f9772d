import sys
from collections.abc import Callable
from functools import partial, wraps
from pathlib import Path
from typing import Any

import click

from arena.bots import cache
from arena.bots.source.entry import locate
from arena.bots.source.finding import entry_at
from arena.bots.transfer import as_upload
from arena.cli import options, organising
from arena.cli.authoring import refuse_missing
from arena.cli.judging import judge_for_feedback
from arena.cli.main import INTERRUPTED
from arena.cli.output import ProgressBar, is_output_a_file, keep_output_private, say
from arena.contest.ledger.ledger import Deed
from arena.contest.organiser import files, people
from arena.contest.organiser import marks as site_marks
from arena.contest.organiser.actions import Organiser
from arena.contest.organiser.copies import find_copies
from arena.contest.organiser.invitations import COMMAND
from arena.contest.organiser.progress import progress_of, progress_table
from arena.course import rejudging
from arena.course.copies import copies_among, copies_table
from arena.course.feedback_folder import write_feedback
from arena.course.gradebook import filled_in
from arena.course.marks import marks_of
from arena.course.roster import Roster
from arena.course.sheet import marks_table
from arena.course.without_site import class_of_run
from arena.executors.local.orphans import leaving_no_strays
from arena.results.paths import has_been_served
from arena.results.store.reader import open_results
from arena.text import printable
from arena.views.tables.table import Cell, OutputFormat, Table, as_json, for_excel, render

_name = click.argument("name")
_upload = click.argument("upload", type=int)
_reason = click.option("--reason", default="", metavar="TEXT", help="The contestant sees it.")
_roster = options.together(
    click.argument("roster", required=False, type=click.Path()), organising.roster_columns
)
_or_start = partial(organising.organiser_of, may_start=True)


@click.group(
    epilog="\b\nExamples:\n  arena contest status class.toml\n"
    "  arena contest deadline class.toml 2030-07-02T18:00Z --for ada\n"
    "  arena contest marks class.toml > marks.csv\n"
    '  arena contest marks class.toml gradebook.csv --into "Spades (7001)" > import.csv\n'
    "  arena contest feedback class.toml feedback"
)
def command() -> None:
    """The organiser's tools. Each takes the TOURNAMENT that `arena serve` is given.

    They work whether the site is running or not, and are logged. The site's
    page organiser.html has them too. `marks`, `feedback`, `rejudge`, `log` and `copies` also work
    with no site, after `arena run`.
    """


def _tool(
    *parameters: Any, find: Callable[[str, Path | None], object] = organising.organiser_of
) -> Callable[[Callable[..., str | bytes]], None]:
    """Return a decorator that makes a function into a subcommand.

    The function is given what `find` makes of TOURNAMENT, and its result is printed.
    """

    def add(function: Callable[..., str | bytes]) -> None:
        @wraps(function)
        def run(tournament: str, out: Path | None, **given: Any) -> None:
            text = function(find(tournament, out), **given)
            if isinstance(text, bytes):
                click.echo(text, nl=False)
            elif given.get("format") == "csv":
                # A file, or a roster that comes back, is for a spreadsheet. A pipe is for a script.
                is_for_people = is_output_a_file() or given.get("roster")
                click.echo((for_excel(text) if is_for_people else text).encode(), nl=False)
            else:
                click.echo(printable(text).rstrip("\n"))

        decorated = options.together(organising.tournament, *parameters, organising.out)(run)
        command.command(function.__name__.replace("_", "-"))(decorated)

    return add


def _records(table: Table) -> list[dict[str, Cell]]:
    return [dict(zip(table.headers, row, strict=True)) for row in table.rows]


@_tool(options.output_format)
def status(organiser: Organiser, format: OutputFormat) -> str:
    """Show who has uploaded, who failed and why, and the queue."""
    progress = progress_of(organiser.tournament, organiser.ledger)
    if format == "json":
        return as_json(progress)
    return render(progress_table(progress, format == "csv"), format)


@_tool(options.output_format, find=organising.site_or_run)
def log(held: Organiser | organising.Run, format: OutputFormat) -> str:
    """Show all that has been done, with its time. With no site, that is each rejudging."""
    if isinstance(held, Organiser):
        deeds = held.ledger.deeds()[::-1]
    else:
        with open_results(held.results) as results:
            deeds = [
                Deed(rejudged.date, COMMAND, f"{rejudged.name} is rejudged. {rejudged.result}")
                for rejudged in results.rejudged()
            ]
    rows: list[list[Cell]] = [
        [deed.time.isoformat(timespec="seconds"), deed.who, deed.what] for deed in deeds
    ]
    table = Table(["time", "who", "what"], rows, (0, 1, 2))
    return as_json({"log": _records(table)}) if format == "json" else render(table, format)


@_tool(find=_or_start)
def token(organiser: Organiser) -> str:
    """Print a new token for the page organiser.html. The last one stops working."""
    keep_output_private()
    return organiser.new_token()


@_tool(click.option("--off", is_flag=True, help="Let nobody else join."), find=_or_start)
def join_code(organiser: Organiser, off: bool) -> str:
    """Print a new code with which people sign themselves up."""
    if off:
        return organiser.end_joining()
    keep_output_private()
    return organiser.new_join_code()


@_tool(click.option("--off", is_flag=True, help="Make them private again."))
def publish(organiser: Organiser, off: bool) -> str:
    """Show a panel's names and scores to anyone who can reach the site."""
    return organiser.publish(not off)


@_tool(click.option("--off", is_flag=True, help="Stop them, and refuse new ones."), find=_or_start)
def practice(organiser: Organiser, off: bool) -> str:
    """Let contestants play unrated games on the site, as they may at first."""
    return organiser.allow_practice(not off)


@_tool(_name, click.argument("new_name"))
def rename(organiser: Organiser, name: str, new_name: str) -> str:
    """Mend a contestant's or a team member's NAME. They keep their games."""
    return people.rename(organiser, name, new_name)


@_tool(_name)
def remove(organiser: Organiser, name: str) -> str:
    """Take a person off the list, and end their tokens."""
    return people.remove(organiser, name)


@_tool(_name, _reason)
def withdraw(organiser: Organiser, name: str, reason: str) -> str:
    """Take NAME's bot out. A new upload enters them again."""
    return organiser.remove(name, "withdrawn", reason)


@_tool(_name, _reason)
def disqualify(organiser: Organiser, name: str, reason: str) -> str:
    """Take NAME's bot out, and refuse their uploads."""
    return organiser.remove(name, "disqualified", reason)


@_tool(_name)
def reinstate(organiser: Organiser, name: str) -> str:
    """Undo a withdrawal or a disqualification."""
    return organiser.reinstate(name)


@_tool(_name, click.argument("bot", type=click.Path()))
def enter(organiser: Organiser, name: str, bot: str) -> str:
    """Enter BOT as NAME's upload, even after the deadline."""
    refuse_missing([bot])
    entry = entry_at(locate(bot))
    with as_upload(entry, say) as zipped:
        zipped.seek(0)
        return organiser.enter(name, f"{entry.stem}.zip", zipped)


@_tool(
    click.argument("when"),
    click.option("--for", "name", metavar="NAME", help="Give this contestant an extension."),
    find=_or_start,
)
def deadline(organiser: Organiser, when: str, name: str | None) -> str:
    """Move the deadline to WHEN: 2030-06-30T18:00Z, or now."""
    return organiser.move_deadline(when, name)


@_tool(_upload)
def recheck(organiser: Organiser, upload: int) -> str:
    """Check a failed UPLOAD again, by its number."""
    return organiser.check_again(upload)


@_tool(_upload, _reason)
def reject(organiser: Organiser, upload: int, reason: str) -> str:
    """Fail an UPLOAD that is waiting, by its number."""
    return organiser.reject(upload, reason)


@_tool(click.argument("folder", type=click.Path(path_type=Path)))
def collect(organiser: Organiser, folder: Path) -> str:
    """Copy everyone's latest good upload to a new FOLDER, or zip."""
    return files.collect(organiser, folder)


@_tool(
    _roster,
    click.option("--into", metavar="HEADING", help="Print ROSTER with this column filled in."),
    click.option(
        "--format",
        type=options.choice("csv", "json"),
        default="csv",
        show_default=True,
        help="What to print.",
    ),
    find=organising.site_or_run,
)
def marks(
    held: Organiser | organising.Run, into: str | None, format: OutputFormat, **given: str | None
) -> str | bytes:
    """Print the roster, with each one's bot, results and mark.

    A site has the roster that was invited. After `arena run`, give a ROSTER, a CSV or .xlsx file,
    and the hand-ins are matched to its rows. With --into, ROSTER is Canvas's gradebook or Moodle's
    grading worksheet, and comes back ready to import.
    """
    if into is not None and (not given["roster"] or format != "csv"):
        raise click.UsageError("--into needs the gradebook, as ROSTER, and prints it as CSV.")
    roster = _read(**given)
    found = marks_of(
        site_marks.class_of_site(held, roster)
        if isinstance(held, Organiser)
        else class_of_run(*held, roster)
    )
    for note in found.notes:
        say(note)
    gradebook = filled_in(roster, into, found) if roster and into is not None else None
    if isinstance(held, Organiser):
        say(held.note("Exported the marks."))
    keep_output_private()
    if gradebook:
        say("\n".join(gradebook.notes))
        return for_excel(gradebook.text).encode()
    table = marks_table(found)
    return as_json({"marks": _records(table)}) if format == "json" else render(table, format)


@_tool(
    click.argument("folder", type=click.Path(path_type=Path)),
    _roster,
    click.option("--no-habits", is_flag=True, help="Don't review the games, which takes a while."),
    find=organising.site_or_run,
)
def feedback(
    held: Organiser | organising.Run, folder: Path, no_habits: bool, **given: str | None
) -> str:
    """Write each entrant a private page, in FOLDER or a new zip.

    It has their mark and its parts, their faults and logs, their costliest habits, where their
    points went, and a few replays. If the ROSTER that you mark from says who was late, give it too.
    """
    judge = None if no_habits else judge_for_feedback
    if isinstance(held, Organiser):
        return files.feedback(held, folder, _read(**given), judge)
    made = class_of_run(*held, _read(**given))
    for note in made.notes:
        say(note)
    return write_feedback(made, folder, judge=judge)


@_tool(_name, find=organising.site_or_run)
def rejudge(held: Organiser | organising.Run, name: str) -> str:
    """Play NAME's games in a panel again, on the same deals. The log keeps the old result."""
    if isinstance(held, Organiser) and has_been_served(held.ledger.results):
        return site_marks.rejudge(held, name)
    results = held.ledger.results if isinstance(held, Organiser) else held.results
    with ProgressBar() as progress:
        run, outcome = rejudging.rejudge(held.tournament, results, name, progress)
    if not run.finished:
        say("Interrupted. `arena run` plays the rest.")
        sys.exit(INTERRUPTED)
    return held.note(outcome) if isinstance(held, Organiser) else outcome


def _read(roster: str | None, name_column: str | None, team_column: str | None) -> Roster | None:
    if not roster and (name_column or team_column):
        raise click.UsageError("--name-column and --team-column go with a ROSTER.")
    return organising.roster_at(roster, name_column, team_column) if roster else None


@_tool(options.output_format, find=organising.site_or_run)
def copies(held: Organiser | organising.Run, format: OutputFormat) -> str:
    """List bots with the same files or moves, as leads to follow."""
    with leaving_no_strays():
        if isinstance(held, Organiser):
            found = find_copies(held, say)
        else:
            found = copies_among(*held, {}, say)
    return as_json(found) if format == "json" else render(copies_table(found), format)


@_tool(
    click.option(
        "--older-than",
        "days",
        type=click.FloatRange(0, 10**5),
        default=cache.USUAL_DAYS,
        metavar="DAYS",
        show_default=True,
        help="How many days.",
    )
)
def prune(organiser: Organiser, days: float) -> str:
    """Remove old uploads that were replaced, and unused builds."""
    return files.prune(organiser, days)


@_tool(click.argument("file", type=options.FILE))
def backup(organiser: Organiser, file: Path) -> str:
    """Write the whole contest to FILE, a .tar.gz, while it runs."""
    return files.back_up(organiser, file)
