"""A tournament as a value, whether it came from a file or from the command line."""

from collections.abc import Iterable
from datetime import datetime
from hashlib import sha256
from pathlib import Path

from msgspec import Struct, field
from msgspec.structs import replace

from arena import shipped
from arena.bots.sandbox.limits import Limits
from arena.bots.source.entry import Entry
from arena.ratings.marking import Scheme
from arena.records.terms import Clock
from arena.results.store.traits import TRAITS, FormatName, Traits
from arena.spades.dealing import Deal, Start
from arena.spades.layout import Layout
from arena.spades.rules import CLASSIC, Rules

DEFAULT_GAMES = 40
# A ladder's games for each revision. They place it to about 50 Elo either way.
DEFAULT_LADDER_GAMES = 200

# The fit is cubic in the entrants, and the pairings at least quadratic.
MAX_ENTRANTS = 1000
# About a week of instant bots on one core, and 100 GB.
MAX_GAMES = 100_000_000
MAX_MILLISECONDS = 24 * 3600 * 1000


def _shipped_kits() -> dict[str, Path]:
    return {language: shipped.KITS / language for language in shipped.LANGUAGES}


class Tournament(Struct, frozen=True):
    """A tournament's settings.

    `source` names the tournament in messages. `secrets` are its files, which no bot may see.
    `notes` say what was passed over in finding its bots. `house` are a panel's house bots. With
    `starts` it plays single hands. If it `is_open_ended`, only time bounds its `games`.
    """

    name: str
    source: str
    entries: tuple[Entry, ...] = ()
    teams: dict[str, tuple[str, ...]] = {}
    format: FormatName = "round-robin"
    games: int = DEFAULT_GAMES
    rounds: int | None = None
    seed: str | None = None
    anchor: str | None = None
    deals: tuple[Deal, ...] = ()
    closes: datetime | None = None
    description: str = ""
    house: tuple[str, ...] = ()
    rules: Rules = CLASSIC
    clock: Clock = Clock()
    limits: Limits = Limits()
    file: Path | None = None
    secrets: tuple[Path, ...] = ()
    notes: tuple[str, ...] = ()
    starts: tuple[Start, ...] = ()
    is_open_ended: bool = False
    scheme: Scheme | None = None
    keeps_deals: bool = False
    """Whether a panel's later entrants get its deals even after those have been shown."""
    kits: dict[str, Path] = field(default_factory=_shipped_kits)
    """The starter kits that its site offers, by name."""
    added_files: dict[str, Path] = {}
    material: tuple[Path, ...] = ()
    """The course's own files and folders, from which `kits` and `added_files` come."""

    def as_hand_in(self, entry: Entry) -> Entry:
        """Return the entry with the files that this course adds to every hand-in."""
        return replace(entry, added_files=self.added_files)

    def file_sha256(self) -> str:
        """Return the digest of the tournament's file as it is now, or "" if it has none."""
        return sha256(self.file.read_bytes()).hexdigest() if self.file else ""

    def hiding(self, rivals: Iterable[Entry]) -> "Tournament":
        """Return the tournament with these bots' files among its secrets. Samples are public."""
        paths = (path for entry in rivals if not entry.is_sample for path in entry.own_paths)
        added = (path for path in paths if not any(map(path.is_relative_to, self.secrets)))
        return replace(self, secrets=(*self.secrets, *added))

    @property
    def traits(self) -> Traits:
        return TRAITS[self.format]

    @property
    def layout(self) -> Layout:
        return self.rules.layout

    @property
    def sets(self) -> int:
        """The number of sets for each pairing: `games`, rounded up to whole sets."""
        return -(-self.games // self.layout.teams)

    def open_ended(self) -> "Tournament":
        """Return the tournament with enough games to play for as long as there is time.

        A tournament with rounds or with given deals has a fixed end, and is returned unchanged.
        """
        if self.deals or self.traits.has_rounds:
            return self
        seats = self.layout.players if self.traits.mixes_partners else self.layout.teams
        games = MAX_GAMES // max(2, len(self.lineups)) ** seats
        return replace(self, games=max(games, self.games), is_open_ended=True)

    @property
    def usual_house(self) -> tuple[str, ...]:
        """The house bots to use if `house` names none: the bots that are listed one by one."""
        names = self.lineups
        return tuple(e.name for e in self.entries if not e.is_found and e.name in names)

    @property
    def lineups(self) -> dict[str, tuple[str, ...]]:
        """The names of each entrant's bots, with the entrants in the order of entry."""
        return self.teams or {entry.name: (entry.name,) for entry in self.entries}


class Overrides(Struct, frozen=True):
    """Flags, each of which stands in for one key of the file."""

    games: int | None = None
    seed: str | None = None
    preset: str | None = None
    players: int | None = None
    target: int | None = None
    move_ms: int | None = None
    no_clock: bool = False
    sandbox: str | None = None
    rule: tuple[tuple[str, str], ...] = ()
    debug: bool = False
    gauntlet: bool = False
    same_deals: bool = False

    @property
    def rules(self) -> dict[str, object]:
        """The overrides that stand in for keys of the [rules] table."""
        given = {"preset": self.preset, "players": self.players, "target": self.target}
        return {key: value for key, value in given.items() if value is not None} | dict(self.rule)
