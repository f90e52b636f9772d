"""Brightspace: `1001-77 - Ana Ruiz - Jun 29, 2030 105 PM`, for every attempt, as a folder or at the
start of a file's name. A group has `Red team - Ana Ruiz`, with the member who sent that attempt."""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from datetime import datetime
from itertools import product

from arena.bots.source.downloads.items import Item
from arena.bots.source.downloads.label import Label, Labels, matches
from arena.bots.source.receipt import Receipt, Sender

# Dates follow the teacher's language and settings, so any words around a year are taken as a date.
_NAME = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<who>.+?) ?- "
    r"(?P<when>(?:(?! - ).){0,24}?\b20\d\d\b(?:(?! - ).){4,24}+)(?: - (?P<file>.+))?"
)
# A date of numbers alone is read only if its year comes first: 01-02-2030 could be two days.
_DAYS = ("%b %d %Y", "%B %d %Y", "%d %b %Y", "%d %B %Y", "%Y %m %d")
_HOURS = ("%I %M %p", "%H %M", "%H %M %S")


def labels(folder: Item, names: Collection[str]) -> Labels:
    return {name: _label(facts) for name, facts in matches(_NAME, names).items()}


def _label(facts: Mapping[str, str]) -> Label:
    who, number, when = facts["who"].strip(), facts["id"], facts["when"]
    group, _, name = who.rpartition(" - ")
    # In a group's hand-in, the number is not the member's.
    receipt = Receipt("Brightspace", (Sender(name, "" if group else number),), group, _time(when))
    return Label(who, f"{group or who}/{number}", receipt, facts["file"], when)


def _time(text: str) -> datetime | None:
    text = text.lower().replace("a.m.", "am").replace("p.m.", "pm")
    # A file's name has no colon, so five past one is 105.
    text = re.sub(r"\b(\d\d?)(\d\d)\s*([ap]m)?$", r"\1 \2 \3", text)
    words = ["sep" if word == "sept" else word for word in re.findall(r"\d+|[^\W\d_]+", text)]
    for day, hour in product(_DAYS, _HOURS):
        with suppress(ValueError):
            return datetime.strptime(" ".join(words), f"{day} {hour}")
    return None
