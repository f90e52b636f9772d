from pathlib import Path
from typing import Unpack

import click

from arena.cli import options
from arena.cli.authoring import ready_bot, save_input, settings_for
from arena.cli.flags import Flags
from arena.cli.output import say
from arena.contest.location import find_results
from arena.errors import InputError
from arena.executors.local.orphans import leaving_no_strays
from arena.records.messages import game_start
from arena.records.record import GameRecord
from arena.records.replay import Decision, Replay
from arena.records.terms import Clock, Terms
from arena.referee.ask import Question, ask_in_turn
from arena.results.store.reader import open_results
from arena.review.judgement import Judgement
from arena.review.store import judgements_on
from arena.spades.decisions import BID, BLIND, DRAW, PASS, PLAY, Kind
from arena.views.tables.table import as_json
from arena.views.terminal.chances import chances_text
from arena.views.terminal.decision import answer_data, answer_text, decision_data, decision_text
from arena.views.terminal.replay import Transcript, heading, logs_text, team_names
from arena.views.terminal.style import show

_NUMBER = click.IntRange(1)


class _Flags(Flags, total=False):
    log: bool
    trick: int | None
    draw: int | None
    passed_card: int | None
    blind: bool
    ask: str | None


@click.command(
    epilog="\b\nExamples:\n  arena replay 17 --log\n  arena replay 17 results/demo.db --hand 3\n"
    "  arena replay 17 --hand 3 --trick 5 --seat 2 --ask ./mine"
)
@click.argument("game", type=int)
@options.results
@click.option("--log", is_flag=True, help="Add what the bots logged during the game.")
@click.option("--hand", type=_NUMBER, metavar="N", help="Only this hand.")
@click.option("--seat", type=click.IntRange(0), metavar="N", help="Only this seat's notes and log.")
@click.option("--trick", type=_NUMBER, metavar="N", help="Stop at this trick of the hand.")
@click.option(
    "--pass", "passed_card", type=_NUMBER, metavar="N", help="The Nth card that it passes."
)
@click.option("--blind", is_flag=True, help="The seat's choice of whether to bid blind nil.")
@click.option("--draw", type=_NUMBER, metavar="N", help="This draw of the seat, with two players.")
@click.option("--ask", metavar="BOT", help="Put the decision to this bot, with no clock.")
@click.option("--for", "like", metavar="TOURNAMENT", help="Ask under this tournament's limits.")
@options.sandbox
@options.trace
@options.debug
@options.save
@click.option(
    "--format", type=options.choice("table", "json"), default="table", help="For one decision."
)
def command(
    game: int, results: str | None, hand: int | None, seat: int | None, **flags: Unpack[_Flags]
) -> None:
    """Show a stored game trick by trick, with the bots' notes.

    --hand with --seat shows one decision as that seat saw it: its card in --trick, its --draw or
    its --blind choice, and otherwise its bid. --ask puts the same request to any bot.

    GAME is an id from `arena games`. RESULTS defaults to the newest file in results/.
    """
    _refuse_odd_flags(hand, seat, flags)
    path = find_results(results, say)
    with open_results(path) as stored:
        terms, record = stored.terms, stored.record(game)
        title = heading(record, stored.setup.name, stored.same_deals(record.key))
    if seat is not None and seat >= terms.layout.players:
        raise InputError(f"There is no seat {seat}: they are 0 to {terms.layout.players - 1}.")

    judged = judgements_on(path, terms, record)
    if hand and seat is not None:
        kind, number = next(iter(_decisions_named(flags).values()), (BID, 1))
        decision = Replay(terms, record).find(hand, seat, kind, number)
        _show_decision(terms, record, decision, judged.get(decision.number), path, flags)
    else:
        graphs = [] if hand else chances_text(judged.values(), team_names(record))
        hands = Transcript(terms, record, seat, judged).hands(hand, flags["trick"])
        show("\n\n".join([title, *graphs, *hands]))
    if flags["log"]:
        show("\n" + logs_text(record, record.key.seats(terms.layout), seat))


def _decisions_named(flags: _Flags) -> dict[str, tuple[Kind, int]]:
    """Return the kind and number of each decision that a flag names, by that flag."""
    numbers = {
        "trick": (PLAY, flags["trick"]),
        "pass": (PASS, flags["passed_card"]),
        "blind": (BLIND, 1 if flags["blind"] else None),
        "draw": (DRAW, flags["draw"]),
    }
    return {flag: (kind, number) for flag, (kind, number) in numbers.items() if number}


def _refuse_odd_flags(hand: int | None, seat: int | None, flags: _Flags) -> None:
    named = _decisions_named(flags)
    if len(named) > 1:
        raise click.UsageError("Give only one of --trick, --pass, --blind and --draw.")
    given = [name for name in ("ask", "save") if flags.get(name)]
    for name in [*given, *named]:
        if name != "trick" and (hand is None or seat is None):
            raise click.UsageError(f"--{name} needs --hand N and --seat N, to say which decision.")
    if flags["format"] == "json" and (hand is None or seat is None or flags["log"]):
        raise click.UsageError(
            "--format json shows one decision, so it needs --hand N and --seat N, and no --log. "
            "`arena export` gives whole games."
        )
    if flags["trick"] and hand is None:
        raise click.UsageError("--trick needs --hand N.")
    if not flags["ask"] and any(flags.get(name) for name in ("like", "sandbox", "trace", "debug")):
        raise click.UsageError("--debug, --for, --sandbox and --trace go with --ask BOT.")


def _show_decision(
    terms: Terms,
    record: GameRecord,
    decision: Decision,
    judged: Judgement | None,
    results: Path,
    flags: _Flags,
) -> None:
    request, is_json = decision.request, flags["format"] == "json"
    question = Question(game_start(terms.rules, request["seat"]), request)
    data = decision_data(terms, record, decision, judged)
    if flags["save"]:
        save_input(flags["save"], [question])
    if not flags["ask"]:
        text = as_json(data) if is_json else decision_text(terms, record, decision, judged) + "\n"
        return show(text, newline=False)

    settings = settings_for([flags["ask"]], flags)
    clock = Clock(request["time_ms"], request["bank_ms"], enforced=False)
    with leaving_no_strays():
        bot, launch = ready_bot(settings, results)
        if not is_json:
            show(decision_text(terms, record, decision, judged))
        (answer,) = ask_in_turn(bot.name, launch, clock, [question], say, flags["trace"])
    if is_json:
        click.echo(as_json(answer_data(bot.name, answer) | data), nl=False)
    else:
        show(answer_text(bot.name, answer))
    if answer.interrupted:
        raise KeyboardInterrupt
