from pathlib import Path

import click

from arena.cli import options
from arena.cli.output import say
from arena.contest.final import is_final
from arena.contest.location import find_results
from arena.contest.revealing import refuse_if_in_use, why_in_use
from arena.text import one_line
from arena.tournament.shown_deals import note_deals_shown
from arena.views.html.report import write_report
from arena.views.html.selection import DEFAULT_REPLAYS


@click.command(
    epilog="\b\nExamples:\n  arena report --out report\n"
    "  arena report results/class.final.db --out public --reveal"
)
@options.results
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    default="report",
    help="The folder to write; the default is report. Or NAME.html, with the rest in NAME_files.",
)
@click.option(
    "--replays",
    type=click.IntRange(0),
    default=DEFAULT_REPLAYS,
    metavar="N",
    show_default=True,
    help="The most games to write replays of.",
)
@click.option(
    "--logs", is_flag=True, help="Include every bot's name, notes and log, which may quote source."
)
@click.option("--names", is_flag=True, help="Name a panel's entrants, who are otherwise numbered.")
@click.option(
    "--reveal", is_flag=True, help="Add the seed and games.jsonl, so that anyone can verify them."
)
def command(
    results: str | None, out: Path, replays: int, logs: bool, names: bool, reveal: bool
) -> None:
    """Write the standings and replays as HTML that opens from disk, and print its front page.

    RESULTS is a results file. The default is the newest in results/. An earlier report in the same
    place is replaced, and no other file is touched.
    """
    path = find_results(results, say)
    if reveal:
        refuse_if_in_use(path)
    is_over = not why_in_use(path)
    if reveal or (replays and is_over):
        note_deals_shown(path)
    report = write_report(path, out, replays, reveal, logs, names, is_final(path), is_over)
    if report.left_out:
        say(report.left_out)
    click.echo(one_line(str(report.front)))
