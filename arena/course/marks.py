"""The results and the mark for each line of a sheet, and the reason for every zero."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace

from arena.bots.packages.left_out import left_out_text
from arena.course.lines import NO_GAMES, NOTHING, UNMATCHED, Class, Line
from arena.ratings.marking import Estimate, Scheme, Won, share_of
from arena.results.sources import faults_in
from arena.results.store.follower import Follower
from arena.results.store.reader import Results, open_results
from arena.results.store.setup import Setup
from arena.results.tables.crosstable import crosstable_of
from arena.results.tables.faults import FaultGroup, fault_groups
from arena.results.tables.standings import Standing, standings_from
from arena.results.tables.totals import Totals
from arena.text import count, shorten
from arena.tournament.formats.knockout import finishes
from arena.views.faults import cause_of
from arena.views.tables.standings import groups_caveat
from arena.views.tables.summary import rounds_in

RANKED = "ranked"
# A line with one of these statuses has no mark yet. With any other but `ranked`, its mark is 0.
_UNDECIDED = {
    UNMATCHED: "it is not known whether they handed in.",
    "not checked": "their upload has yet to be checked.",
    NO_GAMES: "their bot has yet to play.",
}
_USUAL_REASONS = {
    NOTHING: "Nothing was handed in.",
    "withdrawn": "The organiser has withdrawn it.",
    "disqualified": "The organiser has disqualified it.",
}


@dataclass(frozen=True)
class Marked:
    """A line with its results, and its `status` and `why` filled in. `against` is by opponent."""

    line: Line
    standing: Standing | None = None
    against: dict[str, Won] = field(default_factory=dict)
    place: int | None = None
    mark: Estimate | None = None

    @property
    def has_several_opponents(self) -> bool:
        """Whether the entrant's games have three teams or more."""
        meetings = sum(won.games for won in self.against.values())
        return bool(self.standing and meetings > self.standing.games)

    @property
    def score(self) -> Estimate | None:
        """The share of games won. A game with several opponents is in `against` once for each."""
        meetings = sum(won.games for won in self.against.values())
        if not (self.standing and meetings):
            return None
        share = sum(won.wins for won in self.against.values()) / meetings
        return share_of(Won(share * self.standing.games, self.standing.games))


@dataclass(frozen=True)
class Marks:
    rows: list[Marked]
    setup: Setup
    scheme: Scheme | None
    notes: list[str]


def marks_of(made: Class, only: Results | None = None) -> Marks:
    """Work out every line's results, from all the games or `only` from these."""
    if only or not made.results:
        return _marks_from(made, only)
    with open_results(made.results) as results:
        return _marks_from(made, results)


def _marks_from(made: Class, results: Results | None) -> Marks:
    scheme, so_far = made.tournament.scheme, Follower()
    setup = results.setup if results else Setup("", house=made.tournament.house)
    if results:
        so_far.catch_up(results)
    outcomes = so_far.outcomes
    totals = Totals(outcomes)
    standings = standings_from(outcomes, totals, [setup], "")
    rated = {row.name: row for row in standings.standings}
    met = crosstable_of(totals, columns=totals.names)
    places = finishes(rounds_in(results)) if results and setup.traits.eliminates else {}
    faults: dict[str, list[FaultGroup]] = {}
    for group in fault_groups(faults_in(results) if results else ()):
        faults.setdefault(group.first.entrant, []).append(group)

    rows = []
    for line in made.lines:
        name = line.entrant
        if line.status or name not in rated:
            rows.append(_without_games(line, setup, scheme))
            continue
        against = {
            other: Won(record.wins + record.draws / 2, record.games)
            for other, record in met.get(name, {}).items()
        }
        place = places[name].place if name in places else None
        days = line.days_late or 0
        mark = scheme.mark(against).times(scheme.kept_after(days)) if scheme else None
        row = Marked(line, rated[name], against, place, mark)
        reasons = [line.why, *_reasons(row, scheme, faults.get(name, []))]
        reasons.append(left_out_text(setup.left_out.get(name, ())))
        why = " ".join(filter(None, reasons))
        rows.append(replace(row, line=replace(line, status=RANKED, why=why)))
    notes = [f"The games were read from {made.results}."] if made.results else []
    notes += [*made.notes, *_not_final_notes(rows), *groups_caveat(standings)]
    notes += [
        f"The house bot {name} has forfeited {count(rated[name].forfeits, 'game')}, which count "
        "as its opponents' wins. `arena standings --faults` says why."
        for name in setup.house
        if name in rated and rated[name].forfeits
    ]
    return Marks(rows, setup, scheme, notes)


def _without_games(line: Line, setup: Setup, scheme: Scheme | None) -> Marked:
    broken = next((entrant for entrant in setup.unranked if entrant.name == line.entrant), None)
    if broken and not (line.status or line.upload):
        line = replace(line, status="failed", why=gist(broken.reason), error=broken.reason)
    line = replace(line, status=line.status or NO_GAMES)
    if line.status in _UNDECIDED:
        is_open = line.is_open or line.status == UNMATCHED
        return Marked(
            replace(line, not_final=line.not_final or _UNDECIDED[line.status], is_open=is_open)
        )
    line = replace(line, why=line.why or _USUAL_REASONS.get(line.status, ""))
    return Marked(line, mark=Estimate(0, 0, 0) if scheme else None)


def _reasons(row: Marked, scheme: Scheme | None, faults: list[FaultGroup]) -> list[str]:
    """Return the sentences that explain a ranked bot's low result."""
    assert row.standing
    reasons, games, days = [], row.standing.games, row.line.days_late or 0
    if faults and 2 * row.standing.forfeits > games:
        fault = max(
            faults, key=lambda group: (group.first.fault.kind != "unplayed", group.count)
        ).first.fault
        cause = gist(fault.facts.detail) or f"It {cause_of(fault)}"
        last_words = fault.log.strip().rpartition("\n")[2]
        reasons.append(f"It forfeited {row.standing.forfeits:,} of {count(games, 'game')}. {cause}")
        if last_words:
            reasons.append(f"Its log ends: {shorten(last_words)}")
    elif scheme and not scheme.mark(row.against).value:
        reasons.append(
            f"It won no more than {scheme.none_at:.0%} against any house bot with points."
        )
    elif row.score and not row.score.value:
        reasons.append("It won no game.")
    if scheme and scheme.late and days:
        lost = 1 - scheme.kept_after(days)
        reasons.insert(0, f"It was {count(days, 'day')} late, which costs {lost:.0%} of the mark.")
    return reasons


def _not_final_notes(rows: list[Marked]) -> list[str]:
    reasons = Counter(row.line.not_final for row in rows if row.line.not_final)
    return [f"Not final, in {count(times, 'row')}: {why}" for why, times in reasons.most_common(10)]


def gist(why: str) -> str:
    """Return a message's first line, made to stand alone.

    If the line ends in a colon, its last sentence, which leads in to the rest, is dropped. If that
    is its only sentence, the line that names the error is added instead.
    """
    first, *rest = why.split("\n")
    first = re.sub(r"(?<=\.) [^.]*:$", "", first)
    if not (first.endswith(":") and rest):
        return first
    error = next((line for line in rest if "error" in line.casefold()), rest[0])
    return f"{first} {shorten(error.strip())}"
