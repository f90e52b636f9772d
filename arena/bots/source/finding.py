"""Finding the entries at some paths. A class's download gives many, and a marks sheet none."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import groupby, islice
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from arena.bots.source.downloads import HandIn, hand_in_at, hand_ins_among, hand_ins_in
from arena.bots.source.downloads.github import likely_receipts
from arena.bots.source.downloads.gradescope import METADATA
from arena.bots.source.downloads.items import Item
from arena.bots.source.entry import Entry, clean_name
from arena.bots.source.files import is_program
from arena.bots.source.names import is_clutter, is_paper, stem_of
from arena.bots.source.receipt import Receipt
from arena.text import listing, names_meant, shorten

# What browsers and file managers add to the name of a second copy.
_COPY = re.compile(r"(.+?)(?: ?\(\d+\)| - Copy(?: \(\d+\))?| copy(?: \d+)?)")
_MISNAMED_CODE = re.compile(r"(?i).+\.(py|[mc]?js|ts|java|c|cc|cpp|rs|sh)\.txt")
# A folder of more papers than this is left for `admit` to refuse.
_MOST_PAPERS = 1000
# Two bots that fill a folder are more likely one author's versions.
FEWEST_IN_A_CLASS = 3
_LONGEST_STUDENT = 90

Note = Callable[[str], None]


def entry_at(path: Path, name: str | None = None) -> Entry:
    """Return the one bot at a path. `DOWNLOAD/STUDENT` names a hand-in in a class's download."""
    entry = _hand_in_named(path) or _plain(path, _likely_receipts(path), name)
    return replace(entry, name=name) if name else entry


def entries_in(path: Path, note: Note) -> list[Entry]:
    """Return the hand-ins in a class's download, or else the one bot that is there."""
    if entry := _hand_in_named(path):
        return [entry]
    return _class_in(path, note) or [_plain(path, _likely_receipts(path))]


def entries_among(paths: Sequence[Path], note: Note) -> list[Entry]:
    """Return the bots among the paths that a pattern has matched."""
    entries: list[Entry] = []
    strays = []
    for folder, neighbours in groupby(paths, lambda path: path.parent):
        names = [path.name for path in neighbours]
        hand_ins, extras, rest = hand_ins_among(folder, names)
        firsts = {next(iter(hand_in.parts)): hand_in for hand_in in hand_ins}
        receipts = likely_receipts(Item(folder))
        for name in names:
            path = folder / name
            if name in firsts:
                _note_attempts([firsts[name]], note)
                entries.append(_loose(firsts[name], folder))
            elif name in extras or (name in rest and is_stray(path)):
                strays.append(name)
            elif name in rest and not os.path.lexists(path):
                entries.append(entry_at(path))
            elif name in rest:
                entries += _class_in(path, note) or [_plain(path, receipts)]
    _note_strays(strays, note)
    return entries


def _hand_in_named(path: Path) -> Entry | None:
    if hand_in := hand_in_at(path):
        return _loose(hand_in, path.parent)
    if os.path.lexists(path):
        return None
    entries = [_entry_of(found, path.parent) for found in hand_ins_in(path.parent).hand_ins]
    by_name = {entry.name: entry for entry in entries}
    return next((by_name[name] for name in names_meant(path.name, by_name)), None)


def _class_in(path: Path, note: Note) -> list[Entry]:
    """Return an entry for each hand-in in a download.

    A bot's own data may happen to be named as a site would name it, so there are no entries if the
    path holds more than hand-ins and papers.
    """
    hand_ins, extras, rest = hand_ins_in(path)
    if not hand_ins or not all(is_paper(PurePosixPath(name)) for name in rest):
        return []
    others = (name for name in sorted([*extras, *rest]) if not name.endswith(METADATA))
    _note_strays([f"{path.name}/{name}" for name in others], note)
    _note_attempts(hand_ins, note)
    return [replace(_entry_of(hand_in, path), is_found=True) for hand_in in hand_ins]


def _plain(path: Path, receipts: Mapping[str, Receipt], name: str | None = None) -> Entry:
    """Make the entry of a bot that is named after its file or folder."""
    name = name or clean_name(path.name if os.path.isdir(path) else stem_of(path.name))
    return Entry(name, path, receipt=receipts.get(path.name), may_be_a_class=True)


def _likely_receipts(path: Path) -> Mapping[str, Receipt]:
    may_be_a_clone = path.parent.name == "entries" or os.path.lexists(path / ".git")
    return likely_receipts(Item(path.parent)) if may_be_a_clone and "-" in path.name else {}


def _loose(hand_in: HandIn, folder: Path) -> Entry:
    """Make the entry of a hand-in that was named by its own path, or matched by a pattern."""
    entry = _entry_of(hand_in, folder)
    if hand_in.receipt.site == "Gradescope":  # results are stored under the folder's name
        return replace(entry, name=next(iter(hand_in.parts)))
    return entry


def _entry_of(hand_in: HandIn, holder: Path) -> Entry:
    name = clean_name(hand_in.student[:_LONGEST_STUDENT] or "student")
    entry = Entry(name, holder, is_a_strangers=True, receipt=hand_in.receipt)
    if len(hand_in.parts) == 1 and not os.path.isfile(holder):
        [(part, own_name)] = hand_in.parts.items()
        return replace(entry, path=holder / part, own_name=own_name)
    return replace(entry, student=name, parts=hand_in.parts)


def with_strangers_marked(entries: Sequence[Entry]) -> list[Entry]:
    """Return the entries, with those that a pattern found marked as strangers' bots.

    A shell may have expanded the pattern before we could see it. So several bots from a folder
    called `entries` count as found too, as do bots that make up all that some folder holds.
    """
    by_folder = Counter(
        entry.path.parent for entry in entries if entry.path and not entry.is_sample
    )
    matched = {folder for folder, bots in by_folder.items() if _is_matched(folder, bots)}
    return [
        replace(entry, is_a_strangers=True)
        if entry.is_found or (entry.path and entry.path.parent in matched)
        else entry
        for entry in entries
    ]


def _is_matched(folder: Path, bots: int) -> bool:
    if folder.name == "entries":
        return bots > 1
    if bots < FEWEST_IN_A_CLASS or folder == Path.cwd():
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
    """Return whether a path is plainly no bot. A broken bot is not a stray, and must be
    reported."""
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


def _note_strays(names: Sequence[str], note: Note) -> None:
    if names:
        note(f"These are not bots, so they are left out: {shorten(listing(names), 1000)}.")


def _note_attempts(hand_ins: Iterable[HandIn], note: Note) -> None:
    for hand_in in hand_ins:
        if hand_in.earlier:
            note(f"{hand_in.student} handed in more than once, and the latest is entered.")
