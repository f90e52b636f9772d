"""Moodle: `Ana Ruiz_71_assignsubmission_file`, as a folder or at the start of a file's name.

The number is the participant's in this assignment. In anonymous marking the name is `Participant`.
A group has its own name and number there, just as a person would, but the default group has no
number. Earlier versions give each member a copy, as `Red team-Ana Ruiz_71_...`.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from hashlib import sha256

from arena.bots.source.downloads.items import Item
from arena.bots.source.downloads.label import Label, Labels, matches, shared_start
from arena.bots.source.receipt import Receipt, Sender

_NAME = re.compile(r"(?P<who>.+?)(?:_(?P<id>\d+))?_assignsubmission_(?P<kind>[a-z]+)_?(?P<file>.*)")
# Enough of a file to tell two groups' work apart.
_COMPARED_BYTES = 2**16


def labels(folder: Item, names: Collection[str]) -> Labels:
    found = matches(_NAME, names)
    groups = _groups_of_members(folder) if found else {}
    return {name: _label(facts, groups.get(facts["id"], "")) for name, facts in found.items()}


def _label(facts: Mapping[str, str], group: str) -> Label:
    who, number = facts["who"].strip(), facts["id"]
    if number:
        name = "" if who == "Participant" else who.removeprefix(f"{group}-")
        receipt = Receipt("Moodle", (Sender(name, number),), group)
    else:
        receipt = Receipt("Moodle", (), group=who)
    own_name = facts["file"] if facts["kind"] == "file" else None
    return Label(who, f"{who}/{number or 0}", receipt, own_name)


def _groups_of_members(folder: Item) -> dict[str, str]:
    """Return each member's group, by the member's number.

    A person's name may have a hyphen too, so a group's name is the start that is shared by the
    names of those who have the same files.
    """
    found = matches(_NAME, folder.held)
    if not all("-" in facts["who"] for facts in found.values()):
        return {}
    work = defaultdict(list)
    for name, facts in sorted(found.items()):
        work[facts["id"], facts["who"]].append(_digest(folder.held[name]))
    alike: dict[object, dict[str, str]] = defaultdict(dict)
    for (number, who), digests in work.items():
        alike[who.partition("-")[0], *digests][number] = who
    return {
        number: shared_start(members.values(), "-")
        for members in alike.values()
        if len(members) > 1
        for number in members
    }


def _digest(item: Item) -> bytes:
    files = [item, *(child for _, child in sorted(item.held.items()))]
    return sha256(b"".join(file.read(_COMPARED_BYTES) for file in files)).digest()
