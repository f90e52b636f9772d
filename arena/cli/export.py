import sys

import click

from arena.cli import options
from arena.cli.output import say
from arena.contest.location import find_results
from arena.contest.revealing import refuse_if_in_use
from arena.results.exports.writer import Repeats, exported_decisions
from arena.results.store.reader import open_results
from arena.views.export import game_line, json_line, repeats_note


@click.command(
    epilog="\b\nExamples:\n  arena export > games.jsonl\n  arena export --decisions results/demo.db"
)
@options.results
@click.option("--decisions", is_flag=True, help="A line for each request, with its move.")
@click.option("--hidden", is_flag=True, help="With --decisions, add every seat's cards.")
@click.option("--distinct", is_flag=True, help="Leave out games that repeat another move for move.")
@click.option(
    "--reveal", is_flag=True, help="Include the seed, so that anyone can verify the deals."
)
def command(
    results: str | None, decisions: bool, hidden: bool, distinct: bool, reveal: bool
) -> None:
    """Print the games that count in the standings, one JSON line each.

    RESULTS is a results file. The default is the newest in results/.
    """
    if decisions and reveal:
        raise click.UsageError("--reveal goes with games, not with --decisions.")
    if hidden and not decisions:
        raise click.UsageError("--hidden goes with --decisions. A game has all its cards already.")
    path = find_results(results, say)
    if reveal:
        refuse_if_in_use(path)
    with open_results(path) as stored:
        for record in (repeats := Repeats(distinct)).among(stored.records()):
            if decisions:
                for decision in exported_decisions(stored.terms, record, hidden):
                    sys.stdout.write(json_line(decision))
            else:
                sys.stdout.write(game_line(stored, record, reveal))
    if decisions and repeats.count and not distinct:
        say(f"{repeats_note(repeats)} --distinct leaves them out.")
