import math
import shlex
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Unpack

import click

from arena.cli import options
from arena.cli.authoring import settings_for
from arena.cli.flags import Flags
from arena.cli.judging import ready_judge
from arena.cli.output import ProgressBar, say
from arena.contest.location import find_results
from arena.errors import InputError
from arena.positions.saving import position_of, refuse_unfit, save_positions
from arena.results.store.reader import Results, open_results
from arena.review.changes import changes_between
from arena.review.choice import KINDS
from arena.review.games import Played, games_of
from arena.review.habits import HABITS
from arena.review.judging import USUAL_JUDGE, Judging
from arena.review.losses import Losses
from arena.review.mistakes import mistakes_among
from arena.review.points import points_of
from arena.review.store import JudgedGame
from arena.review.summary import Listing, review_of
from arena.shipped import SAMPLES
from arena.text import count, listing, suggest
from arena.userfiles.section import plain
from arena.views.cards import with_house_cards
from arena.views.tables.games import name_in
from arena.views.tables.review import changes_text, review_text

USUAL_GAMES, USUAL_SECONDS = 96, 45
_LISTED, _LISTED_OF_A_SORT, _SAVED = 5, 20, 200
_NUMBER = click.IntRange(1)


@dataclass
class _Sample:
    """The choice of games to judge, as the flags give it."""

    games: int | None
    only: tuple[int, ...]
    seconds: float | None

    def judge(self, judging: Judging, games: list[Played], bots: int) -> list[JudgedGame]:
        """Judge one bot, in its share of the time that `bots` bots have.

        Return the games that were judged in full, or else part of one.
        """
        is_usual = self.games is None and not (self.only or self.seconds)
        seconds = self.seconds or (USUAL_SECONDS if is_usual else math.inf)
        with ProgressBar() as progress:
            sample = games[: USUAL_GAMES if is_usual else self.games]
            judging.run(sample, seconds / bots, progress.update, as_before=is_usual)
        begun = [game for game in judging.games if game.hands]
        return [game for game in begun if not game.due] or begun[:1]


class _Flags(Flags, total=False):
    judge: str | None
    game: tuple[int, ...]
    seconds: float | None


@click.command(
    epilog="\b\nExamples:\n  arena review --bot mine\n"
    "  arena review --bot mine --habit overbids --save overbids.toml\n"
    "  arena review --bot old --bot new"
)
@options.results
@click.option(
    "--bot",
    "bots",
    metavar="NAME",
    required=True,
    multiple=True,
    help="The entrant or bot to review. Give it twice to see what changed between two versions.",
)
@click.option("--habit", metavar="NAME", help="List the mistakes of this habit.")
@click.option("--kind", metavar="KIND", help="List the mistakes of this kind, such as leads.")
@click.option(
    "--limit",
    type=_NUMBER,
    metavar="N",
    help=f"List N mistakes, not {_LISTED}; or {_LISTED_OF_A_SORT} of one habit or kind.",
)
@click.option(
    "--save",
    type=options.FILE,
    metavar="FILE",
    help="Write the mistakes to FILE, as positions for `arena ask`.",
)
@click.option("--judge", metavar="BOT", help=f"Who values the moves, if not {USUAL_JUDGE}.")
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
    help=f"Stop judging after this long, and not after {USUAL_SECONDS} seconds.",
)
@click.option(
    "--jobs", type=click.IntRange(1, 1024), metavar="N", help="How many judges run at once."
)
@click.option("--for", "like", metavar="TOURNAMENT", help="Judge under this tournament's limits.")
@options.sandbox
@options.output_format
def command(
    results: str | None,
    bots: tuple[str, ...],
    habit: str | None,
    kind: str | None,
    limit: int | None,
    **flags: Unpack[_Flags],
) -> None:
    """Name the habits that cost a bot most, with the reason for each mistake.

    A judge values the moves from what that seat could see. Its work is kept, and shows in
    `arena replay` and `arena report`. RESULTS defaults to the newest file in results/.
    """
    save, format = flags["save"], flags["format"]
    if len(bots) > 2:
        raise click.UsageError("Give --bot once, or twice: the earlier version, then the later.")
    if flags["games"] == 0 and (save or len(bots) > 1):
        raise click.UsageError("--games 0 judges nothing, so there is nothing to save or compare.")
    if save:
        refuse_unfit(save)
    most = limit or (_LISTED_OF_A_SORT if habit or kind else _LISTED)
    wanted = Listing(most, _one_of(HABITS, habit, "habit"), _one_of(KINDS, kind, "kind"))
    sample = _Sample(flags["games"], flags["game"], flags["seconds"])
    judges_flags = Flags(like=flags["like"], sandbox=flags["sandbox"])
    # The usual judge is named by its path, or a user's folder of that name would judge instead.
    settings = settings_for([flags["judge"] or str(SAMPLES / USUAL_JUDGE)], judges_flags)
    judge_name = settings.entries[0].name

    path, reviews, losses, judging = find_results(results, say), [], [], None
    with open_results(path) as stored:
        names = [name_in(stored.setup, bot) or bot for bot in bots]
        played = [_games(stored, name, sample.only) for name in names]
        is_judged = sample.games != 0
        with ready_judge(settings, path, flags["jobs"]) if is_judged else nullcontext() as ready:
            for name, games in zip(names, played, strict=True):
                judged = []
                if ready and not (judging and judging.interrupted):
                    judging = Judging(stored, *ready)
                    judged = sample.judge(judging, games, len(bots))
                points, notes = points_of(stored, games), _notes(judge_name, judged, len(games))
                reviews.append(review_of(name, points, judge_name, judged, path, wanted, notes))
                losses.append(Losses(judged))
            if len(bots) == 2:
                click.echo(changes_text(changes_between(reviews, losses), format), nl=False)
            else:
                click.echo(review_text(reviews[0], points, format), nl=False)
            if format == "csv":
                for note in reviews[-1].notes:
                    say(note)
            if judging and judging.interrupted:
                raise KeyboardInterrupt
            if judging and save:
                _save(save, stored, judging, losses[-1], wanted._replace(most=limit or _SAVED))


def _one_of(names: Any, typed: str | None, what: str) -> str | None:
    """Return the name that was meant, whatever its capitals, and with spaces, - or _."""
    spellings: dict[str, str] = {plain(name): name for name in names}
    if typed is not None and plain(typed) not in spellings:
        advice = suggest(typed, names, f"There are: {listing(names)}.")
        raise InputError(f"There is no {what} `{typed}`. {advice}")
    return typed and spellings[plain(typed)]


def _games(stored: Results, name: str, only: tuple[int, ...]) -> list[Played]:
    games = games_of(stored, name, set(only) or None)
    if absent := sorted(set(only) - {played.game for played in games}):
        raise InputError(
            f"{name} finished no hand in game {listing(absent, 'or')}. `arena games --bot NAME` "
            "lists its games."
        )
    if not games:
        raise InputError(f"{name} has finished no hand. `arena standings --faults` may say why.")
    return games


def _notes(judge: str, judged: list[JudgedGame], games: int) -> list[str]:
    notes = []
    if skipped := sum(hand.skipped for game in judged for hand in game.hands.values()):
        notes.append(f"{judge} had no value for {count(skipped, 'decision')}, left out here.")
    if judged and judged[0].due:
        notes.append("There was time for only part of one game.")
    if len(judged) < games:
        notes.append("To judge more, give --games N or --seconds S. What is done is kept.")
    return notes


def _save(path: Path, stored: Results, judging: Judging, losses: Losses, wanted: Listing) -> None:
    mistakes = wanted.among(mistakes_among(losses.judged, stored.path))
    positions = [
        position_of(
            request,
            good_moves,
            name=f"game {mistake.game}, hand {mistake.hand}"
            + (f", trick {mistake.trick}" if mistake.trick else ""),
            habit=mistake.habit,
            why=with_house_cards(mistake.reason),
        )
        for mistake, request, good_moves in judging.good_moves(mistakes)
    ]
    if not positions:
        say(f"There is no such mistake to save, so {path} was not written.")
        return
    save_positions(path, stored.terms.rules, positions)
    command = f"arena ask BOT {shlex.quote(str(path))}"
    say(f"Saved {count(len(positions), 'mistake')}. Try a changed bot on them with: {command}")
