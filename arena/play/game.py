"""A game with a person, from the bots' files to its record."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from arena.bots.field import Field, ready_field, refuse_broken
from arena.errors import InputError
from arena.play.saving import next_game, save_game
from arena.play.seats import key_for
from arena.records.fault import Fault
from arena.records.record import GameRecord
from arena.referee.person_game import Watcher, play_with_person
from arena.referee.table import Player
from arena.tournament.config.settings import Tournament
from arena.views.faults import AUTHOR, own_fault_text


@dataclass(frozen=True)
class Invitation:
    """The bots that a person is to play with, and the settings of the game.

    `seated` names the entries of `settings` that have seats 1 and up.
    """

    settings: Tournament
    seated: Sequence[str]

    def ready(self, warn: Callable[[str], None]) -> Field:
        settings = self.settings
        field = ready_field(settings.entries, settings.limits, settings.secrets, warn)
        refuse_broken(settings.entries, field)
        return field


class CasualGame:
    """A person's game. It follows the games in the results file `out`, if there is one."""

    def __init__(self, invitation: Invitation, out: Path | None) -> None:
        self._settings = settings = invitation.settings
        self.terms, number = next_game(settings, out)
        self.key = key_for(invitation.seated, settings.layout, number)
        self._bots = list(zip(self.key.seats(settings.layout)[1:], invitation.seated, strict=True))

    def play(self, person: Player, field: Field, watcher: Watcher | None = None) -> GameRecord:
        bots = [(name, field.launches[bot]) for name, bot in self._bots]
        allowed = self._settings.limits.faults_allowed
        record = play_with_person(person, bots, self.key, self.terms, allowed, watcher)
        if isinstance(record, Fault):
            raise InputError(own_fault_text(record, AUTHOR))
        return record

    def save(self, record: GameRecord, out: Path) -> None:
        origins = {entry.name: entry.origin for entry in self._settings.entries}
        save_game(out, self.terms, record, {name: origins[bot] for name, bot in self._bots})
