"""The [marks] table of a tournament file."""

from arena.ratings.marking import Scheme
from arena.text import names_meant, suggest
from arena.tournament.config.settings import MAX_GAMES, Tournament
from arena.userfiles.section import Section, as_number

KEYS = ("points", "full_at", "none_at", "late", "max_games")
_USUAL_TOTAL = 100
_USUAL_MAX_TIMES_GAMES = 4
_MOST_POINTS = 1_000_000


def read_scheme(marks: Section, tournament: Tournament) -> Scheme:
    if not tournament.traits.has_house_bots:
        marks.refuse('marks need format = "panel", in which no result depends on a classmate.')
    full_at, none_at = _share(marks, "full_at", 0.5), _share(marks, "none_at", 0.2)
    if none_at >= full_at:
        marks.refuse(f"`none_at` ({none_at:g}) must be less than `full_at` ({full_at:g}).")
    games = tournament.games
    max_games = marks.integer("max_games", _USUAL_MAX_TIMES_GAMES * games, 1, MAX_GAMES)
    if max_games < games:
        marks.refuse(f"`max_games` ({max_games:,}) must be at least `games` ({games:,}).")
    max_sets = -(-max_games // tournament.layout.teams)
    if tournament.deals:
        max_sets = min(max_sets, len(tournament.deals))
    return Scheme(_points(marks, tournament), full_at, none_at, _share(marks, "late", 0), max_sets)


def _share(marks: Section, key: str, default: float) -> float:
    if key not in marks:
        return default
    value = marks.values[key]
    is_percent = isinstance(value, str) and value.rstrip().endswith("%")
    number = as_number(value.rstrip(" %") if is_percent else value)
    if number is not None and is_percent:
        number /= 100
    if number is None or not 0 <= number <= 1:
        marks.wrong(key, "a share from 0 to 1, such as 0.25")
    return number


def _points(marks: Section, tournament: Tournament) -> dict[str, float]:
    house_bots = tournament.house
    if not house_bots:
        marks.refuse("there is no house bot to be marked against. List one in `bots`.")
    given = marks.values.get("points", dict.fromkeys(house_bots, _USUAL_TOTAL / len(house_bots)))
    if not isinstance(given, dict):
        marks.wrong("points", f"a number for each house bot, such as {{ {house_bots[0]} = 100 }}")
    points: dict[str, float] = {}
    for spelling, value in given.items():
        meant = names_meant(spelling.strip(), house_bots)
        if len(meant) != 1:
            marks.refuse(
                f"`points` names {spelling}, which is not a house bot in `bots`. "
                + suggest(spelling, house_bots)
            )
        if meant[0] in points:
            marks.refuse(f"`points` names {meant[0]} twice. Keep one.")
        if (number := as_number(value)) is None or not 0 <= number <= _MOST_POINTS:
            marks.refuse(f"the `points` of {spelling} must be a number from 0 to {_MOST_POINTS:,}.")
        points[meant[0]] = number
    if not any(points.values()):
        marks.refuse("`points` must add up to more than 0.")
    return points
