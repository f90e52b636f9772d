"""The evidence, in a hand-in's name and receipt, of which students it is from."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from arena.bots.source.receipt import Receipt, Sender, Site
from arena.course import headings, names
from arena.course.roster import IdKind, Student, as_id, ids_of

ID_ALONE = "Canvas id, under another name"
_SITE_IDS: dict[Site, IdKind] = {"Canvas": "Canvas id", "Moodle": "Moodle id"}
_NUMBERED = re.compile(r"(.+?) ?\((\d+)\)")
_ANONYMOUS = re.compile(r"(?i)|anon|participant|teilnehmer.*")
_CANVAS_ASSIGNMENT = re.compile(r".* \(\d+\)")
_NOT_IDS = {*headings.BOT, *headings.GROUP, *headings.DAYS_LATE, "section", "grade", "mark"}


class Evidence(NamedTuple):
    """The likely senders of a hand-in, who go by their places in the roster.

    `surely` are the students whom it is certainly from, each with what shows that. `may` are the
    students whom it may be from.
    """

    surely: dict[int, str]
    may: set[int]


def evidence_on(
    students: Sequence[Student], hand_ins: Mapping[str, Receipt | None]
) -> dict[str, Evidence]:
    index = _Index(students, filter(None, hand_ins.values()))
    return {name: index.evidence_on(name, receipt) for name, receipt in hand_ins.items()}


def senders_of(name: str, receipt: Receipt | None) -> Sequence[Sender]:
    """Return who sent a hand-in. With no receipt, that is its name without any copy number."""
    if receipt and receipt.senders:
        return receipt.senders
    numbered = _NUMBERED.fullmatch(name)
    return [Sender(numbered[1] if numbered else name)]


class _Index:
    """An index of a roster's students, by every name and id that a hand-in may carry."""

    def __init__(self, students: Sequence[Student], receipts: Iterable[Receipt]) -> None:
        self._students = students
        self._by_id: dict[tuple[IdKind, str], set[int]] = defaultdict(set)
        self._by_name: dict[str, set[int]] = defaultdict(set)
        self._by_spelling: dict[str, set[int]] = defaultdict(set)
        self._by_group: dict[str, set[int]] = defaultdict(set)
        for number, student in enumerate(students):
            for key in ids_of(student.row).items():
                self._by_id[key].add(number)
            for order in names.orders_of(student.name):
                self._by_name[order].add(number)
            for spelling in names.spellings_of(student.name):
                self._by_spelling[spelling].add(number)
            for group in {student.team, student.cell(headings.GROUP)} - {""}:
                for spelling in {_key(group), *names.unaccented(names.squashed(group))}:
                    self._by_group[spelling].add(number)
        self._by_cell = _by_distinct_cell(students)
        senders: dict[Site, list[Sender]] = defaultdict(list)
        for receipt in receipts:
            senders[receipt.site] += receipt.senders
        self._site_ids = {site: self._kind_of_ids(site, sent) for site, sent in senders.items()}

    def evidence_on(self, name: str, receipt: Receipt | None) -> Evidence:
        # Folders that only look like GitHub's clones may be named after their students.
        if receipt and receipt.site == "GitHub":
            by_name = self.evidence_on(name, None)
            if by_name.surely or by_name.may:
                return by_name
        evidence = Evidence({}, set())
        for sender in senders_of(name, receipt):
            called = (receipt and receipt.group) or sender.name or sender.login
            members = self._by_group.get(_key(called), set())
            fits, way = self._sent_by(sender, receipt.site if receipt else None)
            if len(fits) == 1 and not members:
                evidence.surely[min(fits)] = way
            elif fits <= members or (receipt and receipt.group):
                evidence.surely.update(dict.fromkeys(members, "group's name"))
                evidence.may.update(fits - members)
            else:  # namesakes, or a group and a student outside it
                evidence.may.update(fits | members)
        return evidence

    def _sent_by(self, sender: Sender, site: Site | None) -> tuple[set[int], str]:
        """Return the students that a sender may be, and what shows it."""
        named, way = self._named(sender.name or sender.login)
        given: dict[IdKind, str] = {
            "email": sender.email,
            "student id": sender.school_id,
            "GitHub login" if site == "GitHub" else "login": sender.login,
        }
        shared = {kind: self._by_id.get((kind, as_id(value))) for kind, value in given.items()}
        if found := {kind: fits for kind, fits in shared.items() if fits}:
            return set().union(*found.values()), next(iter(found))
        if not (site and sender.site_id and (kind := self._site_ids[site])):
            return named, way
        numbered = self._by_id.get((kind, as_id(sender.site_id)), set())
        if numbered & named:
            return numbered & named, f"{site} id and name"
        if named:  # the roster gives the students of this name other ids
            return (named | numbered if numbered else set()), way
        if any(self._may_be_called(self._students[number], sender.name) for number in numbered):
            return numbered, f"{site} id"
        # Canvas gives a group's hand-in a member's id. Moodle gives it the group's own.
        return (numbered if site == "Canvas" else set()), ID_ALONE

    def _may_be_called(self, student: Student, name: str) -> bool:
        is_anonymous = _ANONYMOUS.fullmatch(name) or student.name == student.cell(
            headings.IDENTIFIER
        )
        return bool(is_anonymous) or names.has_a_word_of(name, student.name)

    def _kind_of_ids(self, site: Site, senders: Sequence[Sender]) -> IdKind | None:
        """Return the kind of id under which the roster has this site's numbers, if it has them.

        A roster that the site exported has them. In any other, `id` may be the school's own number,
        so it is used only if the names bear it out.
        """
        own = _SITE_IDS.get(site)
        if own and any((own, as_id(sender.site_id)) in self._by_id for sender in senders):
            return own
        verdicts: set[bool] = set()
        for sender in senders:
            named, _ = self._named(sender.name)
            if len(named) == 1 and (numbered := self._by_id.get(("id", as_id(sender.site_id)))):
                verdicts.add(named == numbered)
        return "id" if verdicts == {True} else None

    def _named(self, text: str) -> tuple[set[int], str]:
        if fits := self._by_name.get(names.squashed(text)):
            return fits, "name"
        key = _key(text)
        if cells := self._by_cell.get(key):
            return set(cells), min(cells.values())
        fits = set(self._by_spelling.get(key, ()))
        for spelling in names.unaccented(key):
            fits.update(self._by_name.get(spelling, ()))
        return fits, "name, but for accents"


def _by_distinct_cell(students: Sequence[Student]) -> dict[str, dict[int, str]]:
    """Return the students, and the heading, for each cell of a column in which none repeats."""
    by_cell: dict[str, dict[int, str]] = defaultdict(dict)
    for heading in dict.fromkeys(heading for student in students for heading in student.row):
        if headings.plain(heading) in _NOT_IDS or _CANVAS_ASSIGNMENT.fullmatch(heading):
            continue
        cells = (student.row.get(heading, "").partition("@")[0] for student in students)
        keys = {number: key for number, key in enumerate(map(_key, cells)) if key}
        if len(set(keys.values())) == len(keys):
            for number, key in keys.items():
                by_cell[key].setdefault(number, heading)
    return by_cell


def _key(text: str) -> str:
    return as_id(names.squashed(text))
