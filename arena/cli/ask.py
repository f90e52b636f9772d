import os
import sys
from pathlib import Path
from typing import Any, Unpack

import click

from arena.cli import options
from arena.cli.authoring import ready_bot, save_input, settings_for
from arena.cli.flags import Flags, overrides_in
from arena.cli.main import FAILED
from arena.cli.output import say
from arena.errors import InputError
from arena.executors.local.orphans import leaving_no_strays
from arena.positions.cases import Case, case_from, read_cases, textbook
from arena.positions.position import KEYS
from arena.records.messages import game_start
from arena.referee.ask import Question, ask_in_turn
from arena.spades.rules import Rules
from arena.userfiles.cards import read_cards
from arena.views.terminal.answers import answers_text, has_passed
from arena.views.terminal.style import show

_FLAGS = {
    "hand": ("CARDS", "The cards that it holds now. With fewer than it was dealt, play has begun."),
    "bids": ("BIDS", "A bid for each seat from 0, with ? for unknown; or those before its own."),
    "trick": ("CARDS", "The cards on the table, the leader's first."),
    "taken": ("NUMBERS", "The tricks that each seat has won."),
    "score": ("NUMBERS", "Each team's score, starting with the team of seat 0."),
    "bags": ("NUMBERS", "Each team's bags."),
    "seat": ("N", "Its seat. The default is 0."),
    "dealer": ("N", "The dealer's seat."),
    "hand-number": ("N", "Which hand of the game it is."),
    "spades-broken": ("YES|NO", "Whether a spade has been played."),
    "card": ("CARD", "With two players: the card on offer in the draw."),
    "discards": ("CARDS", "With two players: those that it has thrown away."),
    "passed": ("CARDS", "Those that it has passed to its partner."),
    "received": ("CARDS", "Those that its partner has passed to it."),
    "seed": ("N", "The request's seed, which also chooses what is filled in."),
    "expect": ("MOVES", "Fail unless it makes one of these."),
    "avoid": ("MOVES", "Fail if it makes one of these."),
}


@click.command(
    epilog='\b\nExamples:\n  arena ask ./mine --hand "A♠ 4♠ K♥ 3♥ 9d" --trick "10h 4h 6h" '
    '--bids "3 4 nil 4"\n  arena ask ./mine textbook\n  arena ask ./mine my-positions.toml'
)
@click.argument("bot", type=click.Path())
@click.argument("positions", required=False, type=click.Path())
@options.together(
    *(
        click.option(f"--{name}", metavar=metavar, help=text)
        for name, (metavar, text) in _FLAGS.items()
    )
)
@click.option(
    "--tricks", metavar="CARDS", multiple=True, help="The latest finished tricks, with / between."
)
@options.like_tournament
@options.table_rules
@options.clock
@options.sandbox
@options.trace
@options.debug
@options.save
@options.output_format
def command(bot: str, positions: str | None, **flags: Unpack[Flags]) -> None:
    """Put a position to BOT. What you leave out is filled in legally, and shown.

    POSITIONS is a file of them with their expected moves, or `textbook` for those that ship. The
    exit status is 1 if the bot makes a fault, or a move that was not expected.
    """
    typed = {key: value for key in KEYS if (value := flags.get(key))}
    flags.pop("seed", None)  # it is the request's, and not a tournament's
    settings = settings_for([bot], flags)
    if positions and "hand" not in typed and _is_a_hand(positions):
        typed["hand"], positions = positions, None
    cases = _cases(positions, typed, settings.rules, flags)
    clock = {"time_ms": settings.clock.move_ms, "bank_ms": settings.clock.bank_ms}
    cases = [case._replace(request=case.request | {"id": 1} | clock) for case in cases]
    questions = [
        Question(game_start(case.rules, case.request["seat"]), case.request) for case in cases
    ]
    if flags["save"]:
        save_input(flags["save"], questions)
    with leaving_no_strays():
        ready, launch = ready_bot(settings)
        answers = ask_in_turn(ready.name, launch, settings.clock, questions, say, flags["trace"])
    show(answers_text(ready.name, cases, answers, flags["format"], bool(positions)), newline=False)
    if answers[-1].interrupted:
        raise KeyboardInterrupt
    if False in map(has_passed, cases, answers):
        sys.exit(FAILED)


def _is_a_hand(text: str) -> bool:
    try:
        return not os.path.exists(text) and bool(read_cards(text))
    except InputError:
        return len(text.split()) > 2 and "." not in text


def _cases(positions: str | None, typed: dict[str, Any], rules: Rules, flags: Flags) -> list[Case]:
    if not positions:
        return [case_from(typed, "The position", rules)]
    if typed:
        flag = next(iter(typed)).replace("_", "-")
        raise click.UsageError(f"--{flag} is for a typed position. In a file, it is a key.")
    overrides = overrides_in(flags).rules
    if positions == "textbook" and not os.path.isfile(positions):
        return textbook(rules, overrides)
    return read_cases(Path(positions), rules, overrides)
