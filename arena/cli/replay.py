from pathlib import Path
from typing import Any

import click

from arena.cli import options
from arena.cli.authoring import ready_bot, save_input, settings_for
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
from arena.spades.decisions import BID, KINDS, Kind
from arena.text import listing
from arena.views.tables.table import as_json
from arena.views.terminal.chances import chances_text
from arena.views.terminal.decision import answer_data, answer_text, decision_data, decision_text
from arena.views.terminal.replay import Transcript, heading, logs_text, team_names
from arena.views.terminal.style import show

_NUMBER = click.IntRange(1)
_FLAGGED = sorted((kind for kind in KINDS.values() if kind.flag), key=lambda kind: -kind.stage)


def _option_for(kind: Kind) -> Any:
    how: Any = {"type": _NUMBER, "metavar": "N"} if kind.is_numbered else {"is_flag": True}
    return click.option(f"--{kind.flag}", help=kind.flag_help, **how)


@click.command(
    epilog="\b\nExamples:\n  arena replay 17 --log\n  arena replay 17 results/demo.db --hand 3\n"
    "  arena replay 17 --hand 3 --trick 5 --seat 2 --ask ./mine"
)
@click.argument("game", type=int)
@options.results
@click.option("--log", is_flag=True, help="Add what the bots logged during the game.")
@click.option("--hand", type=_NUMBER, metavar="N", help="Only this hand.")
@click.option("--seat", type=click.IntRange(0), metavar="N", help="Only this seat's notes and log.")
@options.together(*map(_option_for, _FLAGGED))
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
    game: int, results: str | None, hand: int | None, seat: int | None, **flags: Any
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
        kind = next((each for each in _FLAGGED if flags[each.flag]), BID)
        decision = Replay(terms, record).find(hand, seat, kind, int(flags.get(kind.flag, 1)))
        _show_decision(terms, record, decision, judged.get(decision.number), path, flags)
    else:
        graphs = [] if hand else chances_text(judged.values(), team_names(record))
        hands = Transcript(terms, record, seat, judged).hands(hand, flags["trick"])
        show("\n\n".join([title, *graphs, *hands]))
    if flags["log"]:
        show("\n" + logs_text(record, record.key.seats(terms.layout), seat))


def _refuse_odd_flags(hand: int | None, seat: int | None, flags: dict[str, Any]) -> None:
    names = [kind.flag for kind in _FLAGGED]
    if sum(bool(flags[name]) for name in names) > 1:
        raise click.UsageError(f"Give only one of {listing(f'--{name}' for name in names)}.")
    for name in ("ask", "save", *(name for name in names if name != "trick")):
        if flags[name] and (hand is None or seat is None):
            raise click.UsageError(f"--{name} needs --hand N and --seat N, to say which decision.")
    if flags["format"] == "json" and (hand is None or seat is None or flags["log"]):
        raise click.UsageError(
            "--format json shows one decision, so it needs --hand N and --seat N, and no --log. "
            "`arena export` gives whole games."
        )
    if flags["trick"] and hand is None:
        raise click.UsageError("--trick needs --hand N.")
    if not flags["ask"] and any(flags[name] for name in ("like", "sandbox", "trace", "debug")):
        raise click.UsageError("--debug, --for, --sandbox and --trace go with --ask BOT.")


def _show_decision(
    terms: Terms,
    record: GameRecord,
    decision: Decision,
    judged: Judgement | None,
    results: Path,
    flags: dict[str, Any],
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
