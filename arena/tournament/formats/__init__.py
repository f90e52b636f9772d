"""The formats, and whether one fits a table size and a field."""

from collections.abc import Sequence

from arena.errors import InputError
from arena.records.key import Entrant
from arena.results.store.setup import Setup
from arena.spades.layout import Layout
from arena.text import count, suggest
from arena.tournament.config.settings import MAX_GAMES, Tournament
from arena.tournament.formats.base import Format
from arena.tournament.formats.gauntlet import Gauntlet
from arena.tournament.formats.knockout import Knockout
from arena.tournament.formats.ladder import Ladder
from arena.tournament.formats.mixed import Mixed
from arena.tournament.formats.panel import Panel
from arena.tournament.formats.round_robin import RoundRobin
from arena.tournament.formats.swiss import Swiss, most_rounds


def format_of(setup: Setup, layout: Layout) -> Format:
    match setup.format:
        case "swiss":
            return Swiss(setup.entrants, layout, setup.sets, setup.rounds)
        case "knockout":
            return Knockout(setup.entrants, layout, setup.sets)
        case "gauntlet":
            return Gauntlet(setup.entrants, layout, setup.sets)
        case "mixed":
            return Mixed(setup.entrants, layout, setup.sets)
        case "ladder":
            return Ladder(setup, layout)
        case "panel":
            return Panel(setup, layout)
        case "round-robin" | "compare":
            return RoundRobin(setup.entrants, layout, setup.sets)


def setup_of(tournament: Tournament, entrants: tuple[Entrant, ...]) -> Setup:
    entries = tournament.entries
    return Setup(
        name=tournament.name,
        format=tournament.format,
        sets=tournament.sets,
        rounds=tournament.rounds,
        anchor=tournament.anchor,
        entrants=entrants,
        paths={
            entry.name: entry.origin
            for entry in entries
            if entry.path and not (entry.args or entry.env or entry.variant_env)
        },
        house=tournament.house,
        named=tuple(entry.name for entry in entries if entry.is_sample or not entry.is_a_strangers),
        scheme=tournament.scheme,
    )


def fewest_entrants(tournament: Tournament) -> int:
    layout = tournament.layout
    if tournament.traits.has_house_bots:
        return max(layout.teams, len(tournament.house) + 1)
    return layout.players if tournament.traits.mixes_partners else layout.teams


def can_play(setup: Setup, layout: Layout) -> bool:
    """Return whether the setup has enough entrants for a game."""
    if setup.traits.has_house_bots:
        return Panel(setup, layout).meetings() > 0
    return len(setup.entrants) >= (layout.players if setup.traits.mixes_partners else layout.teams)


def check_table(tournament: Tournament) -> None:
    """Refuse a format that could never work at this table, whoever enters."""
    layout, name, where = tournament.layout, tournament.format, tournament.source
    traits = tournament.traits
    if traits.needs_two_teams and layout.teams != 2:
        what = "a comparison" if traits.is_experiment else f"`{name}`"  # `tune` makes one too
        raise InputError(
            f"{where}: {what} sets two teams against each other, but {layout.players} players "
            f"make {layout.teams}. Use 2 or 4 players, or a round-robin."
        )
    if traits.mixes_partners and layout.team_size == 1:
        raise InputError(
            f"{where}: `mixed` changes partners, but with {layout.players} players each plays "
            "alone. Use 4, 6 or 8 players."
        )
    if traits.mixes_partners and tournament.teams:
        raise InputError(f"{where}: `mixed` chooses the partners itself. Remove [teams].")
    if traits.has_house_bots and len(tournament.house) < layout.teams - 1:
        raise InputError(
            f"{where}: a panel with {layout.players} players needs at least "
            f"{count(layout.teams - 1, 'house bot')}. List them in `bots` and in `house`."
        )


def check_field(tournament: Tournament, names: Sequence[str]) -> None:
    """Refuse a tournament that these entrants can't play."""
    check_table(tournament)
    where, size = tournament.source, len(names)
    if tournament.traits.has_house_bots and len(tournament.house) == len(tournament.lineups):
        raise InputError(
            f"{where}: every bot is a house bot, so the panel has nobody to play. Add entrants by "
            'a pattern such as "entries/*", or name only the house bots in `house`.'
        )
    if size < (fewest := fewest_entrants(tournament)):
        key = "[teams]" if tournament.teams else "`bots`"
        raise InputError(
            f"{where}: {key} gives {count(size, 'entrant')} that can play, but "
            f"{tournament.format} with {tournament.rules.players} players needs at least {fewest}."
        )
    if tournament.rounds and tournament.rounds > most_rounds(size):
        raise InputError(
            f"{where}: `rounds` is {tournament.rounds}, but {size} entrants can play at most "
            f"{most_rounds(size)} without a rematch."
        )
    if tournament.anchor and tournament.anchor not in tournament.lineups:
        raise InputError(
            f"{where}: `anchor` is {tournament.anchor}, which is not an entrant. "
            + suggest(tournament.anchor, tournament.lineups)
        )
    setup = setup_of(tournament, tuple(Entrant(name, 1, ()) for name in names))
    if (games := format_of(setup, tournament.layout).games()) > MAX_GAMES:
        raise InputError(
            f"{where}: this makes {games:,} games, over the limit of {MAX_GAMES:,}. "
            "Lower `games`, or choose a format with fewer pairings."
        )
