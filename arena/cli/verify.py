import sys

import click

from arena.cli import options
from arena.cli.main import FAILED
from arena.cli.output import say
from arena.contest.location import find_results
from arena.results.verify import Verification, seed_digest
from arena.text import count, one_line

_PROBLEMS_SHOWN = 20


@click.command(epilog="\b\nExamples:\n  arena verify\n  arena verify games.jsonl --seed 9f2c41...")
@options.results
@click.option("--seed", metavar="TEXT", help="The seed, for an export that does not hold it.")
def command(results: str | None, seed: str | None) -> None:
    """Deal again from the seed, and referee every game again.

    RESULTS is a results file, in which the games of bots' earlier revisions are checked too, a
    tournament or an export. The default is the newest in results/.
    """
    verification = Verification(find_results(results, say), seed and seed.strip())
    problems = 0
    for problems, problem in enumerate(verification.problems(), 1):
        if problems <= _PROBLEMS_SHOWN:
            click.echo(one_line(problem))
    games = count(verification.games, "game")
    if problems:
        click.echo(f"Failed: {count(problems, 'problem')} in {games}.")
        sys.exit(FAILED)
    click.echo(f"Verified {games}: every move is legal and every score is right.")
    if per_pairing := verification.pairings.values():
        spread = " to ".join(map(str, sorted({min(per_pairing), max(per_pairing)})))
        click.echo(
            f"It has {count(len(per_pairing), 'pairing')}, with {spread} games each. "
            "Check that against the tournament: an export can't show that none was left out."
        )
    for used_seed in sorted(verification.seeds)[:_PROBLEMS_SHOWN]:
        click.echo(f"The deals follow from the seed whose SHA-256 is {seed_digest(used_seed)}.")
    if verification.unseeded:
        click.echo(
            f"The deals of {count(verification.unseeded, 'game')} were not checked. That needs "
            "--seed, or an export made with --reveal."
        )
