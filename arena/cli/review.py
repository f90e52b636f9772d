import math
import os
from pathlib import Path
from time import monotonic
from typing import Any

import click
from msgspec.structs import replace

from arena.bots.sandbox.host import usable_cores
from arena.cli import options
from arena.cli.authoring import ready_bot, settings_for
from arena.cli.output import ProgressBar, say
from arena.contest.location import find_results
from arena.errors import InputError
from arena.executors.local.orphans import leaving_no_strays
from arena.results import paths
from arena.results.store.reader import Results, open_results
from arena.review.games import Played, games_of
from arena.review.judgement import JudgeFailed
from arena.review.judging import Judge, Judging
from arena.review.points import points_of
from arena.review.store import open_reviews
from arena.review.summary import review_of
from arena.shipped import SAMPLES
from arena.text import count, listing
from arena.tournament.config.settings import Tournament
from arena.views.faults import AUTHOR, own_fault_text
from arena.views.tables.games import name_in
from arena.views.tables.review import points_text, review_text

USUAL_JUDGE, USUAL_GAMES, USUAL_SECONDS = "search", 48, 45
_NUMBER = click.IntRange(1)


@click.command(
    epilog="\b\nExamples:\n  arena review --bot mine\n"
    "  arena review results/demo.db --bot heuristic --game 17"
)
@options.results
@click.option("--bot", metavar="NAME", required=True, help="The entrant or bot to review.")
@click.option("--judge", metavar="BOT", help=f"Who values the moves. The default is {USUAL_JUDGE}.")
@click.option(
    "--games",
    type=click.IntRange(0),
    metavar="N",
    help=f"Judge this many games, however long it takes. The default is {USUAL_GAMES} at most.",
)
@click.option("--game", type=_NUMBER, multiple=True, metavar="ID", help="Only this game.")
@click.option(
    "--seconds",
    type=click.FloatRange(0, min_open=True),
    metavar="S",
    help=f"Stop judging after this long. The default is {USUAL_SECONDS}.",
)
@click.option("--limit", type=_NUMBER, default=10, metavar="N", help="List N decisions, not 10.")
@click.option(
    "--jobs", type=click.IntRange(1, 1024), metavar="N", help="Judges at once, if not one a core."
)
@click.option("--for", "like", metavar="TOURNAMENT", help="Judge under this tournament's limits.")
@options.sandbox
@options.output_format
def command(results: str | None, bot: str, format: Any, **flags: Any) -> None:
    """Show where a bot's points went, and which of its decisions cost it the most.

    A judge values every legal move from what that seat could see. Its work is kept, and shows in
    `arena replay` and `arena report`. RESULTS defaults to the newest file in results/.
    """
    started, path = monotonic(), find_results(results, say)
    with open_results(path) as stored:
        name = name_in(stored.setup, bot) or bot
        games = _games(stored, name, flags["game"])
        # By its path, or a folder of the user's with that name would judge.
        chosen = flags["judge"] or str(SAMPLES / USUAL_JUDGE)
        judge = settings_for([chosen], flags | {"games": None})
        judge = replace(judge, entries=tuple(replace(e, added_files={}) for e in judge.entries))
        points = points_of(stored, games)
        click.echo(points_text(name, points, format), nl=False)

        wanted = USUAL_GAMES if flags["games"] is None else flags["games"]
        is_chosen = flags["game"] or flags["games"] is not None
        seconds = flags["seconds"] or (math.inf if is_chosen else USUAL_SECONDS)
        is_open_ended = flags["games"] is None and (flags["game"] or flags["seconds"])
        sample = games if is_open_ended else games[:wanted]
        judging, is_usual = None, not (is_chosen or flags["seconds"])
        if sample:
            left = max(seconds / 2, seconds - (monotonic() - started))
            judging = _judge(stored, sample, judge, left, flags["jobs"], is_usual)
        teams = stored.terms.layout.teams

    begun = [game for game in judging.games if game.hands] if judging else []
    judged = [game for game in begun if not game.due] or begun[:1]
    entry, notes = judge.entries[0], []
    if skipped := sum(hand.skipped for game in judged for hand in game.hands.values()):
        notes.append(f"{entry.name} had no value for {count(skipped, 'decision')}, left out here.")
    if judged and judged[0].due:
        notes.append("There was time for only part of one game.")
    if len(judged) < len(games):
        notes.append("To judge more, give --games N or --seconds S. What is done is kept.")
    review = review_of(name, points, entry.name, judged, teams, path, flags["limit"], notes)
    click.echo(review_text(review, format), nl=False)
    if format == "csv":
        for note in notes:
            say(note)
    if judging and judging.interrupted:
        raise KeyboardInterrupt


def _games(stored: Results, name: str, only: tuple[int, ...]) -> list[Played]:
    games = games_of(stored, name, set(only) or None)
    if absent := sorted(set(only) - {each.game for each in games}):
        raise InputError(
            f"{name} finished no hand in game {listing(absent, 'or')}. `arena games --bot NAME` "
            "lists its games."
        )
    if not games:
        raise InputError(f"{name} has finished no hand. `arena standings --faults` may say why.")
    return games


def _judge(
    stored: Results,
    sample: list[Played],
    settings: Tournament,
    seconds: float,
    jobs: int | None,
    is_usual: bool,
) -> Judging:
    kept: Path | None = paths.reviews_of(stored.path)
    if kept and not os.access(kept if kept.exists() else kept.absolute().parent, os.W_OK):
        say(f"{kept} can't be written, so this work will not be kept.")
        kept = None
    with leaving_no_strays(), open_reviews(kept) as reviews, ProgressBar() as progress:
        bot, launch = ready_bot(settings, stored.path)
        processes = jobs or max(1, usable_cores() // settings.limits.cores)
        judging = Judging(stored, reviews, Judge(bot.name, bot.fingerprint, launch, processes))
        try:
            judging.run(sample, seconds, progress.update, is_usual)
        except JudgeFailed as failure:
            raise InputError(f"The judge failed: {own_fault_text(failure.fault, AUTHOR)}") from None
    return judging
