"""The entries at some paths. A class's download is many, and a marks sheet is none."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import groupby, islice
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from arena.bots.source.downloads import HandIn, hand_ins_in, sort_hand_ins, student_of
from arena.bots.source.entry import Entry, clean_name
from arena.bots.source.files import is_program
from arena.bots.source.names import is_clutter, is_paper, stem_of
from arena.text import listing, names_meant, shorten

# What browsers and file managers add to the name of a second copy.
_COPY = re.compile(r"(.+?)(?: ?\(\d+\)| - Copy(?: \(\d+\))?| copy(?: \d+)?)")
_MISNAMED_CODE = re.compile(r"(?i).+\.(py|[mc]?js|ts|java|c|cc|cpp|rs|sh)\.txt")
# A folder of more papers than this is left for `admit` to refuse.
_MOST_PAPERS = 1000
# Two bots that fill a folder are more likely one author's versions.
_FEWEST_IN_A_CLASS = 3

Note = Callable[[str], None]


def entry_at(path: Path, name: str | None = None) -> Entry:
    """One bot. `DOWNLOAD/STUDENT` names a hand-in in a class's download."""
    if not os.path.lexists(path):
        hand_ins = {_name(each): each for each in hand_ins_in(path.parent)[0]}
        for student in names_meant(path.name, hand_ins)[:1]:
            entry = _entry_of(hand_ins[student], path.parent)
            return replace(entry, name=name) if name else entry
    return Entry(name or name_of(path), path, is_a_strangers=bool(student_of(path.name)))


def name_of(path: Path) -> str:
    """Name a bot after its student, if a course site named its file, or else after the file."""
    plain = path.name if os.path.isdir(path) else stem_of(path.name)
    return clean_name(student_of(path.name) or plain)


def entries_in(path: Path, note: Note) -> list[Entry]:
    """The hand-ins in a class's download, or else the one bot that is there."""
    hand_ins, rest = hand_ins_in(path)
    if not _is_class(hand_ins, rest):
        return [entry_at(path)]
    _note_strays([f"{path.name}/{name}" for name in rest], note)
    return [replace(entry, is_found=True) for entry in _entries_of(hand_ins, path, note)]


def entries_among(paths: Sequence[Path], note: Note) -> list[Entry]:
    """The bots among the paths that a pattern has matched."""
    entries: list[Entry] = []
    strays = []
    for folder, neighbours in groupby(paths, lambda path: path.parent):
        names = [path.name for path in neighbours]
        hand_ins, rest = sort_hand_ins(names)
        firsts = {next(iter(each.parts)): each for each in hand_ins}
        for name in names:
            if name in firsts:
                entries += _entries_of([firsts[name]], folder, note)
            elif name in rest and (student_of(name) or is_stray(folder / name)):
                strays.append(name)
            elif name in rest:
                entries += entries_in(folder / name, note)
    _note_strays(strays, note)
    return entries


def with_strangers_marked(entries: Sequence[Entry]) -> list[Entry]:
    """Mark what a pattern has found, even one that a shell expanded before we could see it.

    Those are several bots from a folder called `entries`, or else all that some folder holds.
    """
    by_folder = Counter(each.path.parent for each in entries if each.path and not each.is_sample)
    matched = {folder for folder, bots in by_folder.items() if _is_matched(folder, bots)}
    return [
        replace(each, is_a_strangers=True)
        if each.is_found or (each.path and each.path.parent in matched)
        else each
        for each in entries
    ]


def _is_matched(folder: Path, bots: int) -> bool:
    if folder.name == "entries":
        return bots > 1
    if bots < _FEWEST_IN_A_CLASS or folder == Path.cwd():
        return False
    return bots >= sum(not is_stray(path) for path in folder.glob("[!.]*"))


def note_copies(entries: Sequence[Entry], note: Note) -> None:
    by_name = {entry.name: entry for entry in entries}
    for entry in entries:
        if (copy := _COPY.fullmatch(entry.name)) and (first := by_name.get(copy[1])):
            note(
                f"{entry.origin} looks like another copy of {first.origin}, and both are entered. "
                "If they are from one person, remove one."
            )


def is_stray(path: Path) -> bool:
    """Whether it is plainly no bot. One that is only broken must be reported as that."""
    with suppress(OSError):
        if path.is_dir():
            held = list(islice(_files_in(path), _MOST_PAPERS))
            return len(held) < _MOST_PAPERS and all(map(_is_stray_file, held))
        return _is_stray_file(path)
    return False


def _files_in(folder: Path) -> Iterator[Path]:
    for at, folders, files in os.walk(folder, onerror=_raise):
        folders[:] = [name for name in folders if not is_clutter(name)]
        yield from (Path(at, name) for name in files if not is_clutter(name))


def _raise(error: OSError) -> None:
    raise error


def _is_stray_file(path: Path) -> bool:
    if path.name.lower().startswith("bot.toml") or _MISNAMED_CODE.fullmatch(path.name):
        return False
    return is_paper(path) and path.is_file() and not is_program(path)


def _is_class(hand_ins: Sequence[HandIn], rest: Iterable[str]) -> bool:
    """A bot's own data may happen to be named as a site would name it."""
    others = (PurePosixPath(name) for name in rest if not student_of(PurePosixPath(name).name))
    return bool(hand_ins) and all(map(is_paper, others))


def _note_strays(names: Sequence[str], note: Note) -> None:
    if names:
        note(f"Passed over, as no bot: {shorten(listing(names), 1000)}.")


def _entries_of(hand_ins: Iterable[HandIn], holder: Path, note: Note) -> Iterator[Entry]:
    for hand_in in hand_ins:
        if hand_in.earlier:
            note(f"{hand_in.student} handed in more than once, and the latest is entered.")
        yield _entry_of(hand_in, holder)


def _entry_of(hand_in: HandIn, holder: Path) -> Entry:
    name = _name(hand_in)
    if holder.is_dir() and len(hand_in.parts) == 1:
        return Entry(name, holder / next(iter(hand_in.parts)), is_a_strangers=True)
    return Entry(name, holder, student=name, parts=hand_in.parts, is_a_strangers=True)


def _name(hand_in: HandIn) -> str:
    return clean_name(hand_in.student[:90] or "student")
