from typing import Unpack

import click

from arena.cli import options
from arena.cli.flags import Flags, extra_tables_in
from arena.cli.output import say
from arena.contest.location import find_results
from arena.results.sources import Sources
from arena.views.tables.games import name_among
from arena.views.tables.summary import draw_standings, summary


@click.command(
    epilog="\b\nExamples:\n  arena standings --crosstable\n  arena standings a.db b.jsonl"
)
@click.argument("results", nargs=-1, type=click.Path())
@click.option("--anchor", metavar="NAME", help="The entrant to rate 1500.")
@options.output_format
@options.extra_tables
@options.plot
def command(results: tuple[str, ...], anchor: str | None, **flags: Unpack[Flags]) -> None:
    """Print the standings, even during a run.

    RESULTS are results files, tournaments or exports, rated together. The default is the newest in
    results/.
    """
    sources = Sources([find_results(source, say) for source in results or [None]])
    if len(sources.rules) > 1:
        say("These results were played under different rules, and are rated together all the same.")
    anchor = anchor and name_among(sources.setups, anchor)
    click.echo(summary(sources, flags["format"], extra_tables_in(flags), anchor), nl=False)
    draw_standings(flags["plot"], sources, anchor)
