"""Course sites' downloads: whose hand-in each file is, by the names that the sites give them."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from itertools import product
from pathlib import Path, PurePosixPath

from arena.bots.source.archive_formats import open_archive
from arena.bots.source.names import is_archive, is_clutter, is_download_mark
from arena.errors import InputError

# `file` is the student's own name for it. It is empty for a folder of theirs.
_MOODLE = r"(?P<student>.+?)_(?P<id>\d+)_assignsubmission_(?P<kind>[a-z]+)_?(?P<file>.*)"
_CANVAS = (
    r"(?P<student>[^\W_]+)(?:_LATE|_late)?_"
    r"(?!20\d\d_[01]\d[0-3]\d_|20\d\d[01]\d[0-3]\d_\d{4,6}_)"  # a date is no pair of ids
    r"(?P<id>\d{3,})_\d{3,}_(?P<file>.+)"
)
_BLACKBOARD = r".+_(?P<student>[^_]+)_attempt_(?P<when>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"
# Its dates follow the teacher's language and settings, so any words around a year are taken as one.
_BRIGHTSPACE = (
    r"(?P<id>\d+)-\d+ - (?P<student>.+?) ?- "
    r"(?P<when>(?:(?! - ).){0,24}?\b20\d\d\b(?:(?! - ).){4,24}+)(?: - (?P<file>.+))?"
)
_SITES = [re.compile(each) for each in (_MOODLE, _BLACKBOARD, _BRIGHTSPACE, _CANVAS)]
# A date of numbers alone is read only if its year comes first: 01-02-2030 could be two days.
_DAYS = ("%b %d %Y", "%B %d %Y", "%d %b %Y", "%d %B %Y", "%Y %m %d")
_HOURS = ("%I %M %p", "%H %M", "%H %M %S")
# Canvas numbers a file that is handed in again.
_RESENT = re.compile(r"-\d{1,2}(?=(\.tar)?\.\w+$)")
# A download may be in a folder, and have a folder for each group.
_DEPTH = 3


@dataclass
class HandIn:
    """`parts` gives the student's own name for each file or folder. `earlier` are the files of
    attempts that this one replaces."""

    student: str
    parts: dict[str, str] = field(default_factory=dict)
    earlier: list[str] = field(default_factory=list)


def student_of(name: str) -> str | None:
    return found["student"].strip() if (found := _match(name)) else None


def student_id_of(name: str) -> str | None:
    """The site's own number for the student, where its names have one."""
    return found.groupdict().get("id") if (found := _match(name)) else None


def sort_hand_ins(names: Iterable[str]) -> tuple[list[HandIn], list[str]]:
    """Return the hand-ins among these paths, and the paths that are in none.

    Raises InputError if a student has several attempts, whose dates can't be put in order."""
    attempts: dict[tuple[str, str], dict[str, dict[str, str]]] = {}
    rest = []
    for name in sorted(names):
        found = _match(PurePosixPath(name).name)
        facts = found.groupdict("") if found else {}
        # Comments, text typed into the site, and Blackboard's receipts.
        is_receipt = found and found.re.pattern == _BLACKBOARD and not facts["file"]
        if not found or facts.get("kind", "file") != "file" or is_receipt:
            rest.append(name)
            continue
        own = _RESENT.sub("", facts["file"]) if found.re.pattern == _CANVAS else facts["file"]
        who = (facts["student"].strip(), facts.get("id", ""))
        parts = attempts.setdefault(who, {}).setdefault(facts.get("when", ""), {})
        own = facts["file"] if own in parts.values() else own
        parts[name] = own if own.strip(".") else "."
    namesakes = Counter(student for student, _ in attempts)
    hand_ins = []
    for (student, number), by_date in attempts.items():
        name = f"{student} ({number})" if namesakes[student] > 1 else student
        *earlier, latest = (by_date[date] for date in _oldest_first(name, by_date))
        hand_ins.append(HandIn(name, latest, [each for parts in earlier for each in parts]))
    return hand_ins, rest


def hand_ins_in(download: Path) -> tuple[list[HandIn], list[str]]:
    """As `sort_hand_ins`, for what a folder or an archive holds. There are none if it is a bot."""
    if student_of(download.name):
        return [], []
    tops = set()
    with suppress(InputError, OSError):  # which admitting it will report
        for parts in _listing(download):
            depth = next((n for n, part in enumerate(parts[:_DEPTH], 1) if _match(part)), None)
            if not any(map(is_clutter, parts)):
                tops.add("/".join(parts[:depth]))
    return sort_hand_ins(tops)


def _listing(download: Path) -> list[tuple[str, ...]]:
    if download.is_dir():
        found = [path for path in download.iterdir() if not is_clutter(path.name)]
        if len(found) == 1 and found[0].is_dir() and not student_of(found[0].name):
            found = list(found[0].iterdir())
        return [path.relative_to(download).parts for path in found if not path.is_symlink()]
    if not (is_archive(download.name) and download.is_file()):
        return []
    with open_archive(download) as members:
        if not any(map(_match, {part for each in members for part in each.name.split("/")})):
            return []  # it is one bot, and sorting a great many files would put its refusal off
        return [PurePosixPath(each.name).parts for each in members if each.kind != "folder"]


def _match(name: str) -> re.Match[str] | None:
    if is_download_mark(name) or len(name) > 255:
        return None
    return next(filter(None, (site.fullmatch(name) for site in _SITES)), None)


def _oldest_first(student: str, dates: Collection[str]) -> list[str]:
    """Put the dates of a student's attempts in order. A lone one need not be readable."""
    if len(dates) == 1:
        return list(dates)
    times = {date: time for date in dates if (time := _time(date))}
    if unread := [date for date in dates if date not in times]:
        raise InputError(
            f"{student} handed in {len(dates)} times, and the date `{unread[0]}` can't be read, so "
            "there is no telling which is the latest. Unpack the download and remove the earlier "
            "attempts, or set the course site to English dates and download it again."
        )
    return sorted(dates, key=times.__getitem__)


def _time(text: str) -> datetime | None:
    text = text.lower().replace("a.m.", "am").replace("p.m.", "pm")
    # A file's name has no colon, so five past one is 105.
    text = re.sub(r"\b(\d\d?)(\d\d)\s*([ap]m)?$", r"\1 \2 \3", text)
    words = ["sep" if word == "sept" else word for word in re.findall(r"\d+|[^\W\d_]+", text)]
    for day, hour in product(_DAYS, _HOURS):
        with suppress(ValueError):
            return datetime.strptime(" ".join(words), f"{day} {hour}")
    return None
