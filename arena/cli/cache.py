import click

from arena.bots import cache
from arena.cli import options
from arena.cli.output import say
from arena.text import count
from arena.views.tables.cache import cache_text, size_text
from arena.views.tables.table import OutputFormat


@click.command(epilog="\b\nExamples:\n  arena cache\n  arena cache --prune --older-than 0")
@click.option("--prune", is_flag=True, help="Remove what has not been used lately.")
@click.option(
    "--older-than",
    "days",
    type=click.FloatRange(0, 10**6),
    metavar="DAYS",
    show_default=f"{cache.USUAL_DAYS}",
    help="--prune removes what has not been used for so many days. 0 is everything.",
)
@options.output_format
def command(prune: bool, days: float | None, format: OutputFormat) -> None:
    """Show what is kept for bots: snapshots with their builds, and environments of packages.

    All of it is made again when it is next needed, though packages must then be fetched again.
    Nothing is pruned from under a run.
    """
    if days is not None and not prune:
        raise click.UsageError("--older-than goes with --prune.")
    if prune:
        days = cache.USUAL_DAYS if days is None else days
        removed, in_use, recent = cache.prune(days)
        size = sum(item.size for item in removed)
        say(f"Removed {count(len(removed), 'item')}, of {size_text(size)}.")
        if in_use:
            say(f"Kept {len(in_use):,} that a run is using.")
        if recent:
            say(
                f"Kept {len(recent):,} used in the last {days:g} days. --older-than 0 removes "
                "those too."
            )
    items = [*recent, *in_use] if prune else cache.items()
    click.echo(cache_text(cache.folder(), items, format), nl=False)
