"""Matching hand-ins to students. A match needs evidence, and a doubtful hand-in goes to nobody.

The teacher's `bot` column decides. Next comes a team's or group's name, then an id that means the
same to the course site and to the roster, and last a name that only one student has.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from arena.bots.source.receipt import Receipt
from arena.course import headings, names
from arena.course.evidence import ID_ALONE, Evidence, evidence_on, senders_of
from arena.course.roster import Student, team_key
from arena.text import listing, shorten


class Match(NamedTuple):
    entrant: str
    matched_by: str


@dataclass
class Matches:
    """The hand-ins that were matched to students, who go by their places in the roster.

    `doubts` say why a student with no match may still have handed in.
    """

    found: dict[int, Match] = field(default_factory=dict)
    doubts: dict[int, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def match_hand_ins(students: Sequence[Student], hand_ins: Mapping[str, Receipt | None]) -> Matches:
    """Return which hand-in is each student's.

    `hand_ins` are keyed by their entrants' names, and have a receipt if they came from a course
    site.
    """
    matches, evidence = Matches(), evidence_on(students, hand_ins)
    chosen = _chosen(students, hand_ins, matches)
    # Once one of two namesakes has a bot named in their row, the other bot is the other's.
    _settle_namesakes(evidence, chosen)
    teams: dict[str | int, list[int]] = {}
    for number, student in enumerate(students):
        teams.setdefault(team_key(student.team) or number, []).append(number)
    for team in teams.values():
        _match_team(team, evidence, chosen, matches)
    _doubt_the_rest(students, hand_ins, evidence, matches)
    owned = {match.entrant for match in matches.found.values()}
    if left := [name for name in hand_ins if name not in owned]:
        matches.notes.append(
            f"The roster does not show who handed in {shorten(listing(left), 1000)}. To say whose "
            "a bot is, add a column headed `bot` to the roster, and write the bot's name in its "
            "student's row."
        )
    return matches


def _chosen(
    students: Sequence[Student], hand_ins: Iterable[str], matches: Matches
) -> dict[int, str]:
    """Return the bots that the teacher has named in the `bot` column."""
    chosen = {}
    for number, student in enumerate(students):
        if cell := student.cell(headings.BOT):
            alike = [name for name in hand_ins if names.squashed(name) == names.squashed(cell)]
            if cell in alike or len(alike) == 1:
                chosen[number] = cell if cell in alike else alike[0]
            else:
                matches.doubts[number] = f"Their `bot`, {cell}, is not an entrant."
                matches.notes.append(f"{student.name}'s `bot`, {cell}, is not an entrant.")
    return chosen


def _settle_namesakes(evidence: dict[str, Evidence], chosen: Mapping[int, str]) -> None:
    for name, (surely, may) in evidence.items():
        if any(chosen.get(number) == name for number in may):
            may.clear()
        elif len(may) > 1 and len(may - chosen.keys()) == 1:
            (last,) = may - chosen.keys()
            surely[last] = "name, as the last of its namesakes"
            may.clear()


def _match_team(
    team: list[int], evidence: Mapping[str, Evidence], chosen: Mapping[int, str], matches: Matches
) -> None:
    """Give one bot to all of a team's members. A student with no team is a team of one."""
    sent = [name for name, signs in evidence.items() if not signs.surely.keys().isdisjoint(team)]
    maybe = [name for name, signs in evidence.items() if not signs.may.isdisjoint(team)]
    named = list(dict.fromkeys(chosen[number] for number in team if number in chosen))
    bots = named or list(dict.fromkeys([*sent, *maybe]))
    for number in team:
        if number in chosen:
            matches.found[number] = Match(chosen[number], "bot column")
        elif number in matches.doubts or not bots:
            continue
        elif len(bots) == 1 and (named or sent):
            matches.found[number] = Match(bots[0], evidence[bots[0]].surely.get(number, "team"))
        else:
            matches.doubts[number] = f"Their bot may be {shorten(listing(bots, 'or'), 300)}."


def _doubt_the_rest(
    students: Sequence[Student],
    hand_ins: Mapping[str, Receipt | None],
    evidence: Mapping[str, Evidence],
    matches: Matches,
) -> None:
    """Add a doubt for each student who may be behind a hand-in that isn't fully matched.

    Such a student is then not listed as `no upload`.
    """
    owned = {match.entrant for match in matches.found.values()}
    strays = [n for n, signs in evidence.items() if n not in owned and not any(signs)]
    ways = {way for signs in evidence.values() for way in signs.surely.values()}
    # A site gives a group's hand-in the group's name, and at most one member's id.
    are_groups = any(hand_ins.values()) and ways <= {ID_ALONE} and (strays or ways)
    for number, student in enumerate(students):
        if number in matches.found or number in matches.doubts:
            continue
        if alike := [name for name in strays if _may_be_from(student, name, hand_ins[name])]:
            matches.doubts[number] = f"Their bot may be {shorten(listing(alike, 'or'), 300)}."
        elif are_groups and not (student.team and ways):
            matches.doubts[number] = (
                "The hand-ins are not named after students, so they may be groups'. Give the "
                "roster a column `team`, with each one's group."
            )


def _may_be_from(student: Student, name: str, receipt: Receipt | None) -> bool:
    # A file's name may have kept nothing of a name in another script.
    if not any(letter.isascii() for letter in names.squashed(student.name)):
        return True
    return any(
        names.resembles(sender.name or sender.login, student.name)
        for sender in senders_of(name, receipt)
    )
