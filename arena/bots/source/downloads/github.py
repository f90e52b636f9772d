"""GitHub Classroom: a clone `spades-wizkid87` for each student or team, in `spades-submissions`.

A hand-in has no time, since a commit's date is whatever its author says.
"""

import re
from collections import Counter
from collections.abc import Collection

from arena.bots.source.downloads.items import Item
from arena.bots.source.downloads.label import Label, Labels, shared_start
from arena.bots.source.receipt import Receipt, Sender

_HOLDER = re.compile(r"(.+-)submissions")


def labels(folder: Item, names: Collection[str]) -> Labels:
    holder = _HOLDER.fullmatch(folder.name)
    return _labels(_folders_in(folder, names), holder[1]) if holder else {}


def labels_of_clones(folder: Item, names: Collection[str]) -> Labels:
    """Label the clones in a download that has lost its name."""
    clones = [name for name in names if "-" in name and ".git" in folder.held[name].held]
    return _labels(clones, _prefix_of(clones))


def likely_receipts(folder: Item) -> dict[str, Receipt]:
    """Return a receipt for each folder here that is named like a clone, if most of them are."""
    names = _folders_in(folder, folder.held)
    found = _labels(names, _prefix_of(names))
    return {name: found[name].receipt for name in found} if 2 * len(found) > len(names) else {}


def _folders_in(folder: Item, names: Collection[str]) -> list[str]:
    held = (folder.held[name] for name in names if name in folder.held)
    return [item.name for item in held if item.is_folder and item.name[0] != "."]


def _prefix_of(names: Collection[str]) -> str:
    """Find the assignment's prefix, with its hyphen. It is empty unless two names share one."""
    firsts = Counter(name.partition("-")[0] for name in names if "-" in name)
    first, uses = firsts.most_common(1)[0] if firsts else ("", 0)
    if uses < 2:
        return ""
    start = shared_start((name for name in names if name.startswith(f"{first}-")), "-")
    # In `spades-team-1`, the team is `team-1`.
    return re.sub(r"(?<=-)(team|group)-$", "", f"{start}-")


def _labels(names: Collection[str], start: str) -> Labels:
    return {
        name: Label(name, name, Receipt("GitHub", (Sender(login=name.removeprefix(start)),)))
        for name in names
        if start and name.startswith(start) and name != start
    }
