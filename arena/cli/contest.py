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
from arena.cli.output import keep_output_private, say
from arena.contest.organiser import files
from arena.contest.organiser.actions import Organiser
from arena.contest.organiser.copies import find_copies
from arena.contest.organiser.marks import marks_of_run, marks_table
from arena.contest.organiser.progress import progress_of, progress_table
from arena.course.copies import copies_among, copies_table
from arena.executors.local.orphans import leaving_no_strays
from arena.text import printable
from arena.views.tables.table import Cell, OutputFormat, Table, as_json, render

_name = click.argument("name")
_upload = click.argument("upload", type=int)
_reason = click.option("--reason", default="", metavar="TEXT", help="The contestant sees it.")
_or_start = partial(organising.organiser_of, may_start=True)


@click.group(
    epilog="\b\nExamples:\n  arena contest status class.toml\n"
    "  arena contest deadline class.toml 2030-07-02T18:00Z --for ada\n"
    "  arena contest marks class.toml > marks.csv\n"
    "  arena contest marks class.toml roster.csv > marks.csv"
)
def command() -> None:
    """The organiser's tools. Each takes the TOURNAMENT that `arena serve` is given.

    They work whether the site is running or not, need no restart, and are logged. The site's
    page organiser.html has them too. `marks` and `copies` need no site, after `arena run`.
    """


def _tool(
    *parameters: Any, find: Callable[[str, Path | None], object] = organising.organiser_of
) -> Callable[[Callable[..., str]], None]:
    """A subcommand that is given what `find` makes of TOURNAMENT, and whose result is printed."""

    def add(function: Callable[..., str]) -> None:
        @wraps(function)
        def run(tournament: str, out: Path | None, **given: Any) -> None:
            text = function(find(tournament, out), **given)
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


@_tool(options.output_format)
def log(organiser: Organiser, format: OutputFormat) -> str:
    """Show all that has been done, with its time."""
    rows: list[list[Cell]] = [
        [deed.time.isoformat(timespec="seconds"), deed.who, deed.what]
        for deed in reversed(organiser.ledger.deeds())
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
    with as_upload(entry := entry_at(locate(bot)), say) as zipped:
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
    click.argument("roster", required=False, type=click.Path()),
    click.option(
        "--format", type=options.choice("csv", "json"), default="csv", help="The default is csv."
    ),
    find=organising.site_or_run,
)
def marks(held: Organiser | organising.Run, roster: str | None, format: OutputFormat) -> str:
    """Print the roster, with each one's bot and results.

    A site has the roster that was invited. After `arena run`, give a ROSTER, a CSV file, and the
    hand-ins are matched to its rows.
    """
    given = organising.roster_at(roster) if roster else None
    table = marks_table(held, given) if isinstance(held, Organiser) else marks_of_run(*held, given)
    for note in table.notes:
        say(note)
    return as_json({"marks": _records(table)}) if format == "json" else render(table, format)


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
        help=f"The default is {cache.USUAL_DAYS}.",
    )
)
def prune(organiser: Organiser, days: float) -> str:
    """Remove old uploads that were replaced, and unused builds."""
    return files.prune(organiser, days)


@_tool(click.argument("file", type=options.FILE))
def backup(organiser: Organiser, file: Path) -> str:
    """Write the whole contest to FILE, a .tar.gz, while it runs."""
    return files.back_up(organiser, file)
