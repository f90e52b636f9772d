"""People, kept apart from their bots, and knowing them again in another roster.

A row is a known person only on evidence: an id that its name bears out, an email or a login, or
else a name that only one person has and no id contradicts. A conflict is refused.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec import Struct

from arena.course import names
from arena.course.roster import IdKind, Roster, Student, ids_of, own_name_in
from arena.errors import InputError

# These ids are never given to a second person, whereas another section may reuse a number.
_FOR_LIFE: tuple[IdKind, ...] = ("email", "login", "GitHub login")
UNCHANGED = "Nothing has been changed."


class Person(Struct, frozen=True):
    """A person whom a site knows.

    `id` is the arena's own, and never changes. `row` and `team` are as the last roster had them.
    """

    id: int
    name: str
    entrant: str
    row: dict[str, str]
    team: str


class Known(NamedTuple):
    person: Person
    matched_by: str


def recognise(roster: Roster, people: Iterable[Person]) -> list[Known | None]:
    """Return who each student is, or None for someone new. Raises InputError for a conflict."""
    register = _Register(people)
    found = [register.by_ids(student, roster.where) for student in roster.students]
    taken = {match.person.id for match in found if match}
    for number, student in enumerate(roster.students):
        found[number] = found[number] or register.by_name(student, taken, roster.where)
    firsts: dict[int, Student] = {}
    for student, known in zip(roster.students, found, strict=True):
        if not known:
            continue
        first = firsts.setdefault(known.person.id, student)
        if first is not student:
            raise InputError(
                f"{_both(roster, first, student)} could both be {_described(known.person)}. Give "
                f"each row its own email or id. {UNCHANGED}"
            )
    return found


def refuse_repeats(roster: Roster) -> None:
    """Raise `InputError` if two rows have one id, or nothing to tell them apart by."""
    firsts: dict[tuple[str, str], Student] = {}
    for student in roster.students:
        ids: list[tuple[str, str]] = list(ids_of(student.row).items())
        for kind, value in ids or [("name", student.name.casefold())]:
            first = firsts.setdefault((kind, value), student)
            if first is not student:
                raise InputError(
                    f"{_both(roster, first, student)} have the same {kind}. If they are one "
                    f"student, remove a row. If not, give each their own email or id. {UNCHANGED}"
                )


class _Register:
    def __init__(self, people: Iterable[Person]) -> None:
        self._ids: dict[int, dict[IdKind, str]] = {}
        self._with_id: dict[tuple[IdKind, str], list[Person]] = defaultdict(list)
        self._spelt: dict[str, list[tuple[str, Person]]] = defaultdict(list)
        for person in people:
            self._ids[person.id] = ids_of(person.row)
            for key in self._ids[person.id].items():
                self._with_id[key].append(person)
            for name in _names_of_person(person):
                for spelling in names.spellings_of(name):
                    self._spelt[spelling].append((name, person))

    def by_ids(self, student: Student, where: str) -> Known | None:
        shared: dict[int, Known] = {}
        ids = ids_of(student.row)
        for kind, value in ids.items():
            for person in self._with_id.get((kind, value), ()):
                shared.setdefault(person.id, Known(person, kind))
        if not shared:
            return None
        row = f"{where}, line {student.line}: {student.name}"
        known, *others = shared.values()
        if others:
            raise InputError(
                f"{row} has the {known.matched_by} of {_described(known.person)}, and the "
                f"{others[0].matched_by} of {_described(others[0].person)}. Mend the row. "
                + UNCHANGED
            )
        differing = self._contradictions(ids, known.person)
        is_named_alike = any(
            names.is_same(one, other)
            or names.is_garbled(one, other)
            or (names.is_short_for(one, other) and not differing)
            for one in _names_of(student)
            for other in _names_of_person(known.person)
        )
        is_anothers = known.matched_by not in _FOR_LIFE and set(differing) & set(_FOR_LIFE)
        if (is_named_alike and not is_anothers) or (
            known.matched_by in _FOR_LIFE and not differing
        ):
            return known
        raise InputError(
            f"{row} has the same {known.matched_by} as {_described(known.person)}, who was invited "
            f"before, but another {differing[0] if is_named_alike else 'name'}. If they are two "
            f"people, change the new row's {known.matched_by}, or leave that column out. If they "
            "are one, use `arena contest rename` for a name, or leave out the column that has "
            f"changed. {UNCHANGED}"
        )

    def by_name(self, student: Student, taken: set[int], where: str) -> Known | None:
        ids = ids_of(student.row)
        namesakes = {
            person.id: person
            for name in _names_of(student)
            for spelling in names.spellings_of(name)
            for theirs, person in self._spelt.get(spelling, ())
            if names.is_same(name, theirs) and not self._contradictions(ids, person)
        }
        fits = [person for person in namesakes.values() if person.id not in taken]
        # Two rosters may have one number under different headings.
        sharers = [fit for fit in fits if set(ids.values()) & set(self._ids[fit.id].values())]
        if len(sharers) == 1:
            return Known(sharers[0], "name and id")
        if len(fits) > 1:
            raise InputError(
                f"{where}, line {student.line}: {student.name} could be {_described(fits[0])} or "
                f"{_described(fits[1])}. Give the row an email or id that tells. {UNCHANGED}"
            )
        return Known(fits[0], "name") if fits else None

    def _contradictions(self, ids: dict[IdKind, str], person: Person) -> list[IdKind]:
        theirs = self._ids[person.id]
        return [kind for kind, value in ids.items() if theirs.get(kind, value) != value]


def _names_of(student: Student) -> Sequence[str]:
    """Return a student's name and their bot's, since they may have joined under either."""
    has_own_bot = student.bot_name and student.bot_name != student.team
    return [student.name, student.bot_name] if has_own_bot else [student.name]


def _names_of_person(person: Person) -> Sequence[str]:
    """Return a person's name and the one in their row, which a `rename` or nickname sets apart."""
    return [person.name, own_name_in(person.row)]


def _described(person: Person) -> str:
    ids = ", ".join(f"{kind} {value}" for kind, value in ids_of(person.row).items())
    return f"{person.name} ({ids})" if ids else person.name


def _both(roster: Roster, first: Student, second: Student) -> str:
    return (
        f"{roster.where}: line {first.line} ({first.name}) and line {second.line} ({second.name})"
    )
