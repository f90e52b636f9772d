"""A person at the table. They are a `Player`, so they learn only what a bot in that seat would."""

import sys
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from arena.records.messages import plain
from arena.records.record import Timing, Trail
from arena.referee.faults import Resignation
from arena.referee.keyboard import read_line
from arena.spades.decisions import Move, Request
from arena.spades.errors import IllegalMove
from arena.spades.game import Ending
from arena.spades.hand import Trick
from arena.spades.rules import Rules
from arena.text import listing
from arena.userfiles.moves import read_move
from arena.views.decisions import prompt_for
from arena.views.rules import goal_text, house_rule_text, rules_in_force
from arena.views.scoring import reasons_text
from arena.views.terminal.position import (
    bid_text,
    ending_text,
    finished_trick_text,
    position_lines,
    score_text,
    seat_labels,
)
from arena.views.terminal.style import bold, card_text, show, with_cards_drawn
from protocol import messages

_HELP = """\
Type a card as its rank and suit, such as qs, 10h or th. The rank alone will do if only one card
fits, and Enter plays a forced card. Spades are trumps. Follow suit if you can. `rules` gives the
rest. `tricks` shows this hand's tricks so far, `score` the score, and `hint` a good move. `save`
keeps the game when it ends, to replay and review. `quit` leaves."""


class Person:
    name = "you"
    thinking_s = 0.0  # so that a `time_limit_s` does not run while they think

    def __init__(self, bots: Sequence[str], hint: Callable[[Request], Awaitable[str]]) -> None:
        """Seat the person in seat 0. `bots` names the bots in seats 1 and up."""
        self.wants_it_saved = self.has_left = False
        self._hint = hint
        self._seats = [self.name, *seat_labels([self.name, *bots])[1:]]
        self._teams: list[str] = []
        self._counts_bags = False
        self._rules = Rules()
        self._hand_number = self._tricks_shown = 0
        self._blind: Sequence[int] = ()
        self._bags: Sequence[int] = ()
        self._last_draw: list[str] | None = None  # the cards that they held before that draw

    def tell(self, message: messages.Notice) -> None:
        notice = plain(message)
        if notice["type"] == "game_start":
            self._start(notice)
        elif notice["type"] == "hand_end":
            self._sum_up(notice)
        elif not self.has_left:
            ending = Ending(notice["scores"], notice["places"], notice["end"])
            show("\n" + bold(ending_text(ending, self._teams)))

    async def ask(self, message: messages.Request) -> Move:
        request = plain(message)
        self._catch_up(request)
        show("\n".join(position_lines(request, self._seats)))
        while True:
            show(with_cards_drawn(prompt_for(request)) + " ", newline=False)
            typed = await read_line()
            if typed is None or not sys.stdin.isatty():
                show("")  # no Enter was echoed
            if typed is None or typed.strip().lower() in ("quit", "exit"):
                self.has_left = True
                raise Resignation(message)
            if typed.strip().lower() == "hint":
                show(with_cards_drawn(await self._hint(request)))
            elif not self._obey(typed.strip().lower(), request):
                try:
                    return read_move(request, " ".join(typed.lower().split()))
                except IllegalMove as reason:
                    show(with_cards_drawn(str(reason)))

    def report(self) -> tuple[Timing, Trail]:
        return Timing(), Trail()

    def _start(self, notice: dict[str, Any]) -> None:
        rules = notice["rules"]
        self._teams = [" & ".join(self._seats[seat] for seat in team) for team in notice["teams"]]
        self._counts_bags = bool(rules["bag_limit"])
        goal = (
            f"to {rules['target']}"
            if rules["target"]
            else f"for {rules['max_hands']} hands at most"
        )
        show(bold(f"Spades {goal}: {self._teams[0]} against {listing(self._teams[1:])}."))
        self._rules = Rules.of(rules)
        for key in self._rules.house_rules:
            show(f"House rule: {house_rule_text(self._rules, key)}")
        show("Play goes round in the order of the numbers. Type help for help, or quit to leave.")

    def _catch_up(self, request: Request) -> None:
        """Show what has happened since the person's last move."""
        if request["hand_number"] != self._hand_number:
            self._hand_number, self._tricks_shown = request["hand_number"], 0
            title = bold(f"Hand {request['hand_number']}")
            show(f"\n{title}, dealt by {self._seats[request['dealer']]}.")
        # `hand_end` gives neither the blind bids nor the earlier bags, so keep them for it.
        self._blind, self._bags = request["blind"], list(request["bags"])
        self._tell_of_draw(request)
        self._show_tricks(request.get("tricks", []))
        show("")

    def _tell_of_draw(self, request: Request) -> None:
        """Show both cards of the person's last draw, which only the next request reveals."""
        if self._last_draw is not None:
            kept = next(card for card in request["hand"] if card not in self._last_draw)
            show(f"You kept {card_text(kept)} and discarded {card_text(request['discards'][-1])}.")
            self._last_draw = None
        if "card" in request:
            self._last_draw = request["hand"].copy()

    def _show_tricks(self, tricks: Sequence[Trick]) -> None:
        for index in range(self._tricks_shown, len(tricks)):
            show(finished_trick_text(index + 1, tricks[index], self._seats))
        self._tricks_shown = len(tricks)

    def _sum_up(self, end: dict[str, Any]) -> None:
        self._show_tricks(end["tricks"])
        show("")
        teams = len(self._teams)
        for team, name in enumerate(self._teams):
            seats = range(team, len(self._seats), teams)
            bids = " + ".join(bid_text(seat, end["bids"], self._blind) for seat in seats)
            taken = " + ".join(map(str, end["taken"][team::teams]))
            show(f"{name} bid {bids} and took {taken}: {end['points'][team]:+d}")
            why = reasons_text(
                self._rules, team, end["bids"], end["taken"], self._blind, self._bags[team]
            )
            show(f"  {why}")
        self._show_score(end["scores"], end["bags"])

    def _show_score(self, scores: list[int], bags: list[int]) -> None:
        show(bold(f"Score: {score_text(self._teams, scores, bags if self._counts_bags else [])}"))
        show(goal_text(self._rules))

    def _obey(self, word: str, request: Request) -> bool:
        """Carry out a command such as `help` or `score`. Return False if the word is not one."""
        if word in ("help", "?"):
            show(f"{_HELP} The jokers are bj and lj." if self._rules.jokers else _HELP)
        elif word == "save":
            self.wants_it_saved = True
            show("The game will be saved when it ends, or when you quit.")
        elif word == "rules":
            show("\n".join(line for part in rules_in_force(self._rules).values() for line in part))
        elif word == "score":
            self._show_score(request["scores"], request["bags"])
        elif word == "tricks" and request.get("tricks"):
            self._tricks_shown = 0
            self._show_tricks(request["tricks"])
        elif word == "tricks":
            show("No trick has been finished yet.")
        else:
            return False
        return True
