"""Counting the days by which a hand-in is late. Every day begun counts."""

import math
import re
from datetime import datetime, timedelta

from arena.bots.source.receipt import Receipt
from arena.course import headings
from arena.course.roster import Student
from arena.errors import InputError

# Moodle's worksheet ends a late hand-in's status so, in English, with the two largest units.
_MOODLE = re.compile(r"- (?:(\d+) days? ?)?((?:\d+ (?:hour|min|sec)s? ?)*)late\b")
_GRADESCOPE = re.compile(r"(\d+):(\d\d):(\d\d)")


def days_between(closes: datetime, received: datetime) -> int:
    """Return the days late. A time with no zone is taken to be in the deadline's."""
    received = received if received.tzinfo else received.replace(tzinfo=closes.tzinfo)
    return max(0, math.ceil((received - closes) / timedelta(days=1)))


def days_given(student: Student) -> int | None:
    """Return what the teacher has written in the student's `days_late` column."""
    if not (cell := student.cell(headings.DAYS_LATE)):
        return None
    if not re.fullmatch(r"\d{1,4}([.,]0*)?", cell):
        raise InputError(
            f"{student.name}'s `days_late`, in line {student.line}, is `{cell[:20]}`. It must be a "
            "whole number of days, or empty."
        )
    return int(re.split("[.,]", cell)[0])


def days_late(
    student: Student | None, receipt: Receipt | None, closes: datetime | None
) -> int | None:
    """Return the days late, or None if nothing tells.

    A course site's own roster comes before its download, since it knows of extensions.
    """
    if student and (days := _days_in_row(student)) is not None:
        return days
    if receipt and receipt.time and closes:
        return days_between(closes, receipt.time)
    is_on_time = receipt and receipt.site == "Canvas" and not receipt.is_late
    return 0 if is_on_time else None


def _days_in_row(student: Student) -> int | None:
    if clock := _GRADESCOPE.fullmatch(student.cell(("latenesshms",))):
        hours, minutes, seconds = map(int, clock.groups())
        return math.ceil(timedelta(hours=hours, minutes=minutes, seconds=seconds) / timedelta(1))
    status = student.cell(("status",))
    if late := _MOODLE.search(status):
        return int(late[1] or 0) + (1 if late[2] else 0)
    return 0 if status.startswith("Submitted for grading") else None
