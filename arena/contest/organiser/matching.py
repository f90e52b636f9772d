"""Which student of a roster each hand-in is from. Where that is in doubt, it is left open."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from arena.bots.source.entry import Entry
from arena.contest.organiser.roster import Student, as_id
from arena.text import listing, shorten

# The heading under which a teacher says whose a hand-in is.
CHOSEN = "bot"
_NUMBERED = re.compile(r"(.+?) ?\((\d+)\)")


class Matches(NamedTuple):
    """Students go by their place in the roster. Those `in_doubt` may have handed something in."""

    entrants: dict[int, str]
    in_doubt: set[int]
    notes: list[str]


class _Sender(NamedTuple):
    """`id` is the course site's own, which a roster may not have."""

    name: str
    id: str | None


def match_hand_ins(students: Sequence[Student], hand_ins: Mapping[str, Entry | None]) -> Matches:
    """`hand_ins` are by their entrants' names, with the entry if it is still there."""
    matches = Matches({}, set(), [])
    if not hand_ins:
        return matches
    spelt = {_folded(name): name for name in hand_ins} | {name: name for name in hand_ins}
    for number, student in enumerate(students):
        if chosen := _cell(student, CHOSEN):
            if name := spelt.get(chosen) or spelt.get(_folded(chosen)):
                matches.entrants[number] = name
            else:
                matches.in_doubt.add(number)
                matches.notes.append(f"{student.name}'s `{CHOSEN}`, {chosen}, is not an entrant.")
    settled = {*matches.entrants, *matches.in_doubt}
    senders = {name: _sender(name, entry) for name, entry in hand_ins.items()}
    for name in matches.entrants.values():
        senders.pop(name, None)

    found = {name: fits - settled for name, fits in _candidates(students, senders).items()}
    claims = defaultdict(list)
    for name, fits in found.items():
        for number in fits:
            claims[number].append(name)
    left = []
    for name, fits in found.items():
        if len(fits) == 1 and claims[min(fits)] == [name]:
            matches.entrants[min(fits)] = name
        else:
            matches.in_doubt.update(fits)
            left.append(name)
    if left:
        matches.notes.append(
            f"The roster does not show who handed in {shorten(listing(left), 1000)}: see the last "
            f"rows. To say whose a bot is, add a column headed `{CHOSEN}` to the roster, and write "
            "the bot's name in its student's row."
        )
    return matches


def _candidates(students: Sequence[Student], senders: Mapping[str, _Sender]) -> dict[str, set[int]]:
    """Return, for each hand-in, the students that it may be from.

    Ids decide if some hand-in's id and name lead to the same student, and none's lead to different
    ones. Names decide if they never lead to the same. If both happen, both count as possible."""
    known: dict[tuple[int, str], set[int]] = defaultdict(set)
    ids: dict[str, set[int]] = defaultdict(set)
    for number, student in enumerate(students):
        for key in _keys_of(student):
            known[key].add(number)
        # Canvas's gradebook has the first, and Moodle's grading worksheet the second.
        for digits in re.findall(r"\d+", f"{_cell(student, 'id')} {_cell(student, 'identifier')}"):
            ids[digits].add(number)

    def by_name(sender: _Sender) -> set[int]:
        folded = _folded(sender.name)
        keys = [(0, folded), (1, folded), (2, _bare(folded))]
        return next((known[key] for key in keys if key in known), set())

    named = {name: by_name(sender) for name, sender in senders.items()}
    numbered = {name: ids.get(each.id, set()) for name, each in senders.items() if each.id}
    # A column of ids may be the school's own, so the names must bear it out.
    is_anonymous = all(fits and not named[name] for name, fits in numbered.items())
    verdicts = {bool(fits & named[name]) for name, fits in numbered.items() if fits and named[name]}
    if is_anonymous or verdicts == {True}:
        return named | numbered
    if verdicts == {True, False}:  # neither can be trusted over the other
        return {name: fits | numbered.get(name, set()) for name, fits in named.items()}
    return named


def _keys_of(student: Student) -> Iterator[tuple[int, str]]:
    """What a hand-in may be called, each with its rank: 0 is the surest."""
    words = _words(student.name)
    # "Ruiz, Ana" and "Ana Ruiz" are one name, and Canvas makes it "ruizana".
    turned = ["".join(words[n:] + words[:n]) for n in range(len(words))]
    cells = [_folded(cell.partition("@")[0]) for cell in student.row.values()]
    yield from ((0, each) for each in turned)
    yield from ((1, each) for each in cells if each)
    for each in turned:
        yield from ((2, bare) for bare in (_bare(each), _ascii(each)) if bare)


def _sender(name: str, entry: Entry | None) -> _Sender:
    for sender in entry.receipt.senders if entry and entry.receipt else ():
        return _Sender(sender.login or sender.name, sender.site_id or None)
    namesake = _NUMBERED.fullmatch(name)
    return _Sender(namesake[1], namesake[2]) if namesake else _Sender(name, None)


def _cell(student: Student, heading: str) -> str:
    return next((cell for key, cell in student.row.items() if key.casefold() == heading), "")


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFC", text).casefold())


def _folded(text: str) -> str:
    return as_id("".join(_words(text)))


def _bare(text: str) -> str:
    """Without its accents."""
    return "".join(c for c in unicodedata.normalize("NFD", text) if not unicodedata.combining(c))


def _ascii(text: str) -> str:
    """Without its accented letters, as some sites write a file's name."""
    return text.encode("ascii", "ignore").decode()
