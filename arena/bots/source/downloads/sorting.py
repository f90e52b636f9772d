"""Sorting a download's files into hand-ins: one for each sender, from their latest attempt."""

from collections import Counter, defaultdict, deque
from collections.abc import Collection, Iterable
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from msgspec.structs import replace

from arena.bots.source.downloads import blackboard, brightspace, canvas, github, gradescope, moodle
from arena.bots.source.downloads.items import Item, opened
from arena.bots.source.downloads.label import Labels, Unreadable
from arena.bots.source.files import MAX_FILES
from arena.bots.source.names import is_clutter, is_download_mark, is_paper
from arena.bots.source.receipt import Receipt
from arena.errors import InputError

# A name that fits two sites goes to the one that is listed first.
_SITES = (moodle, blackboard, brightspace, canvas, gradescope, github)
# A download may be in a folder, and have a folder for each group.
_DEPTH = 3
_LONGEST_NAME = 255


class HandIn(NamedTuple):
    """A sender's hand-in in a download.

    `parts` gives the student's own name for each file or folder. `earlier` are the files of
    attempts that this one replaces.
    """

    student: str
    receipt: Receipt
    parts: dict[str, str]
    earlier: list[str]


class Sorted(NamedTuple):
    """A download's files, sorted. `extras` are the site's own files and students' comments, and
    `rest` is all else that is in no hand-in."""

    hand_ins: list[HandIn]
    extras: list[str]
    rest: list[str]


def hand_ins_among(folder: Path, names: Collection[str]) -> Sorted:
    """Sort some of the names in a folder.

    Raises `Unreadable` if there is no telling whose a hand-in is, or which attempt is the latest.
    """
    labels = _labels_of(Item(folder), names)
    return _sorted(labels, [name for name in names if name not in labels])


def hand_in_at(path: Path) -> HandIn | None:
    """Return the hand-in that is this one file or folder, if a site made it."""
    return next(iter(hand_ins_among(path.parent, [path.name]).hand_ins), None)


def hand_ins_in(download: Path) -> Sorted:
    """Sort what a folder or an archive holds. The search ends in the first folder that has
    something other than hand-ins and papers, so `rest` may be incomplete."""
    try:
        with opened(download) as top:
            labels, rest = _searched(top)
    except Unreadable:
        raise
    except (InputError, OSError):  # `admit` will report it
        return Sorted([], [], [])
    return _sorted(labels, rest)


def _labels_of(folder: Item, names: Iterable[str]) -> Labels:
    left = [name for name in names if len(name) <= _LONGEST_NAME and not is_download_mark(name)]
    labels: Labels = {}
    for site in _SITES:
        if left := [name for name in left if name not in labels]:
            labels |= site.labels(folder, left)
    return labels


def _searched(top: Item) -> tuple[Labels, list[str]]:
    labels: Labels = {}
    rest: list[str] = []
    due = deque([(PurePosixPath(), top)])
    while due and len(rest) < MAX_FILES:
        at, folder = due.popleft()
        if len(folder.held) > MAX_FILES:  # sorting these would only delay their refusal
            return {}, []
        names = sorted(name for name in folder.held if not is_clutter(name) and name[0] != ".")
        found = {}
        if len(at.parts) < _DEPTH:
            found = _labels_of(folder, names) or github.labels_of_clones(folder, names)
        labels |= {str(at / name): label for name, label in found.items()}
        others = {at / name: folder.held[name] for name in names if name not in found}
        files = [path for path, item in others.items() if not item.is_folder]
        rest += map(str, files)
        if not all(map(is_paper, files)):
            break
        due += ((path, item) for path, item in others.items() if item.is_folder)
    return labels, rest


def _sorted(labels: Labels, rest: list[str]) -> Sorted:
    by_sender: dict[tuple[str, str], Labels] = defaultdict(dict)
    for name, label in sorted(labels.items()):
        if label.own_name is not None:
            by_sender[label.receipt.site, label.key][name] = label
    hand_ins = {key: _latest(files) for key, files in by_sender.items()}
    namesakes = Counter(hand_in.student for hand_in in hand_ins.values())
    told_apart = [
        hand_in._replace(student=f"{hand_in.student} ({key.rpartition('/')[2]})")
        if namesakes[hand_in.student] > 1
        else hand_in
        for (_, key), hand_in in hand_ins.items()
    ]
    return Sorted(told_apart, [name for name in labels if labels[name].own_name is None], rest)


def _latest(files: Labels) -> HandIn:
    """Return one sender's hand-in, from their latest attempt.

    Raises `Unreadable` if there are several attempts and the date of one can't be read.
    """
    attempts = {label.attempt: label for label in files.values()}
    if len(attempts) > 1 and (unread := [a for a in attempts.values() if not a.receipt.time]):
        raise Unreadable(
            f"{unread[0].student} handed in {len(attempts)} times, and the date "
            f"`{unread[0].attempt}` can't be read, so there is no telling which is the latest. "
            "Unpack the download and remove the earlier attempts, or set the course site to "
            "English dates and download it again."
        )
    newest_first = sorted(attempts.values(), key=lambda label: str(label.receipt.time))[::-1]
    latest, receipt = newest_first[0], newest_first[0].receipt
    if receipt.group:  # whose members may have taken turns
        members = (sender for label in newest_first for sender in label.receipt.senders)
        receipt = replace(receipt, senders=tuple(dict.fromkeys(members)))
    parts = {
        name: label.own_name if label.own_name and label.own_name.strip(".") else "."
        for name, label in files.items()
        if label.attempt == latest.attempt
    }
    return HandIn(latest.student, receipt, parts, [name for name in files if name not in parts])
