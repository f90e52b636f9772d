import json
import re
import sys

import click
import msgspec

from arena.cli import options
from arena.results.export import exported_decisions, exported_game
from arena.results.places import find_results
from arena.results.reader import open_results

_BEYOND_ASCII = re.compile("[\x7f-\U0010ffff]+")


@click.command(
    epilog="\b\nExamples:\n  arena export > games.jsonl\n  arena export --decisions results/demo.db"
)
@options.results
@click.option("--decisions", is_flag=True, help="A line for each request, with its move.")
@click.option(
    "--reveal", is_flag=True, help="Include the seed, so that anyone can verify the deals."
)
def command(results: str | None, decisions: bool, reveal: bool) -> None:
    """Print the games that count in the standings, one JSON line each.

    RESULTS is a results file. The default is the newest in results/.
    """
    if decisions and reveal:
        raise click.UsageError("--reveal goes with games, not with --decisions.")
    with open_results(find_results(results)) as stored:
        for record in stored.records():
            if decisions:
                for decision in exported_decisions(stored.terms, record):
                    _print(decision)
            else:
                _print(exported_game(stored.terms, record, reveal))


def _print(value: object) -> None:
    """In ASCII, which no terminal obeys and no shell's redirection can mangle."""
    line = msgspec.json.encode(value).decode()
    if not line.isascii():
        line = _BEYOND_ASCII.sub(lambda found: json.dumps(found[0])[1:-1], line)
    sys.stdout.write(line + "\n")
