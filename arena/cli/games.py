from itertools import islice
from typing import Unpack

import click

from arena.cli import options
from arena.cli.flags import Flags
from arena.cli.output import say
from arena.contest.location import find_results
from arena.results.store.reader import open_results
from arena.tournament.config.settings import MAX_GAMES
from arena.views.tables.games import Filter, games_text, name_in


class _Flags(Flags, total=False):
    wins: bool
    draws: bool
    losses: bool
    worst: bool
    limit: int | None


@click.command(
    epilog="\b\nExamples:\n  arena games --bot mine --lost --worst --limit 5\n"
    "  arena games results/demo.db --faults"
)
@options.results
@click.option("--bot", metavar="NAME", help="Only the games of this entrant or bot.")
@click.option("--against", metavar="NAME", help="Only games against this one.")
@click.option("--won", "wins", is_flag=True, help="Only those that --bot won.")
@click.option("--drawn", "draws", is_flag=True, help="Only those that --bot drew.")
@click.option("--lost", "losses", is_flag=True, help="Only those that --bot lost.")
@click.option("--faults", is_flag=True, help="Only games with a fault.")
@click.option("--worst", is_flag=True, help="Put the heaviest defeats of --bot first.")
@click.option("--limit", type=click.IntRange(1, MAX_GAMES), metavar="N", help="List N at most.")
@options.output_format
def command(
    results: str | None, bot: str | None, against: str | None, **flags: Unpack[_Flags]
) -> None:
    """List the games that count in the standings. `arena replay` shows one.

    RESULTS is a results file or a tournament. The default is the newest in results/.
    """
    outcomes = [outcome for outcome in ("wins", "draws", "losses") if flags.get(outcome)]
    if bot is None and (outcomes or flags["worst"]):
        raise click.UsageError("--won, --drawn, --lost and --worst need --bot NAME, to say whose.")
    with open_results(find_results(results, say)) as stored:
        setup, teams = stored.setup, stored.terms.layout.teams
        wanted = Filter(name_in(setup, bot), name_in(setup, against), outcomes, flags["faults"])
        games = wanted.select(stored.listings())
        if flags["worst"]:
            games = iter(sorted(games, key=wanted.margin))
        listed = list(islice(games, flags["limit"]))
        matches = len(listed) + sum(1 for _ in games)
    click.echo(games_text(listed, matches, setup.name, teams, flags["format"]), nl=False)
