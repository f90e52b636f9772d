"""Advice from `search`, which is told only what the person may know."""

from collections.abc import Callable
from functools import cached_property

from arena.bots.field import Field, ready_field
from arena.bots.source.entry import Entry
from arena.errors import InputError
from arena.records.messages import game_start
from arena.referee.ask import Answer, Question, ask_once
from arena.shipped import SAMPLES
from arena.spades.decisions import Move, Request
from arena.tournament.config.settings import Tournament
from arena.views.values import hint_text

ADVISER = "search"
_TIME_MS = 1000


class Adviser:
    """The bot that gives hints. It is built only when first asked, since that needs a compiler."""

    def __init__(self, settings: Tournament, warn: Callable[[str], None]) -> None:
        self._settings, self._warn = settings, warn

    @cached_property
    def field(self) -> Field:
        entry, settings = Entry(ADVISER, SAMPLES / ADVISER), self._settings
        field = ready_field([entry], settings.limits, settings.secrets, self._warn, may_hold=True)
        if error := field.errors.get(ADVISER):
            raise InputError(f"Hints and reviews come from {ADVISER}, which can't run: {error}")
        return field

    async def hint(self, request: Request) -> tuple[Move | None, str]:
        """Return the advised move, or None if there is none, and the text to show."""
        opening = game_start(self._settings.rules, request["seat"], judging=True)
        question = Question(opening, request | {"time_ms": _TIME_MS})
        try:
            answer = await ask_once(ADVISER, lambda: self.field.launches[ADVISER], question)
        except InputError as error:
            self._warn(str(error))
            answer = Answer()
        if answer.move is None:
            return None, f"There is no hint, since {ADVISER} can't run here."
        return answer.move, hint_text(ADVISER, self._settings.rules, request, answer)
