"""Blackboard: `Project 1_aruiz_attempt_2030-06-29-17-59-01_bot.py`, for every attempt.

A group has its name in place of the login. Each attempt also has a receipt, whose name ends in
`.txt` straight after the time, and whose first line is like `Name: Ana Ruiz (aruiz)`.
"""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from datetime import datetime

from arena.bots.source.downloads.items import Item
from arena.bots.source.downloads.label import Label, Labels, matches, shared_start
from arena.bots.source.receipt import Receipt, Sender
from arena.userfiles.encoding import decode

_NAME = re.compile(
    r"(?P<start>.+_(?P<last>[^_]+))_attempt_(?P<when>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"
)
_FIRST_LINE = re.compile(r"[^:\n]+: *(?P<name>.*?)(?: \((?P<login>[^()\n]+)\))?\s*$", re.MULTILINE)
_FIRST_LINE_BYTES = 500


def labels(folder: Item, names: Collection[str]) -> Labels:
    if not (found := matches(_NAME, names)):
        return {}
    # The title and the login may both have underscores. The title is what all the names share.
    starts = [facts["start"] for facts in (matches(_NAME, folder.held) | found).values()]
    title = shared_start(starts, "_")
    return {name: _label(folder, facts, title) for name, facts in found.items()}


def _label(folder: Item, facts: Mapping[str, str], title: str) -> Label:
    start, when = facts["start"], facts["when"]
    name, login = _stated(folder.held.get(f"{start}_attempt_{when}.txt"))
    if login and start.endswith(f"_{login}"):
        who, is_group = login, False
    elif name and start.endswith(f"_{name}"):
        who, is_group = name, True
    else:
        who = start.removeprefix(f"{title}_") if title else facts["last"]
        name, is_group = "", " " in who
    senders = () if is_group else (Sender(name, login=who),)
    receipt = Receipt("Blackboard", senders, who if is_group else "", _time(when))
    return Label(facts["last"].strip(), who, receipt, facts["file"] or None, when)


def _stated(receipt: Item | None) -> tuple[str, str]:
    """Return the name and the login on a receipt. Either is empty if the receipt lacks it."""
    line = receipt.read(_FIRST_LINE_BYTES).partition(b"\n")[0] if receipt else b""
    found = _FIRST_LINE.match(decode(line))
    return (found["name"], found["login"] or "") if found else ("", "")


def _time(when: str) -> datetime | None:
    with suppress(ValueError):
        return datetime.strptime(when, "%Y-%m-%d-%H-%M-%S")
    return None
