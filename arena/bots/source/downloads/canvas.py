"""Canvas: `ruizana_LATE_1001_5001_bot.py`, with the numbers of the user and then of the file.

A group has its name there, with one member's number. In anonymous marking a name starts with
`anon_a1B2c_`, or `LATE_anon_a1B2c_`. A file that is sent again becomes `bot-1.py`, and from the
eighth time has a UUID in place of the number.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from pathlib import PurePosixPath

from arena.bots.source.downloads.items import Item
from arena.bots.source.downloads.label import Label, Labels, matches
from arena.bots.source.names import is_archive, is_document
from arena.bots.source.receipt import Receipt, Sender

_AFTER_THE_NAME = (
    r"(?P<late>_LATE|_late)?_"
    r"(?!20\d\d_[01]\d[0-3]\d_|20\d\d[01]\d[0-3]\d_\d{4,6}_)"  # a date is no pair of ids
    r"(?P<id>\d{3,})_\d{3,}_(?P<file>.+)"
)
# Accents and vowel signs stay in a name, and Python does not count them as letters.
_PLAIN = re.compile(r"(?P<who>[^\x00-/:-@\[-`{-\x7f]+)" + _AFTER_THE_NAME)
_UNDERSCORED = re.compile(r"(?P<who>[^\x00-/:-^`{-\x7f]+?)" + _AFTER_THE_NAME)
_ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<who>anon_(?P<id>[A-Za-z0-9]{5}))_\d+_(?P<file>.+)")
_RESENT = re.compile(
    r"-(\d{1,2}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=(\.[A-Za-z][A-Za-z0-9]*)*(\.\w+)?$)"
)
_SEARCHED_BYTES = 2**18


def labels(folder: Item, names: Collection[str]) -> Labels:
    found = matches(_UNDERSCORED, names) | matches(_PLAIN, names)
    # A group's name may have an underscore, but so may any file's name. Such a name is taken for a
    # group's only if the download has at least two senders.
    if found and len({facts["id"] for facts in matches(_UNDERSCORED, folder.held).values()}) < 2:
        found = matches(_PLAIN, names)
    anonymous = matches(_ANONYMOUS, names)
    by_sender: dict[tuple[str, str], dict[str, dict[str, str]]] = defaultdict(dict)
    for name, facts in (found | anonymous).items():
        by_sender[facts["who"], facts["id"]][name] = facts

    labelled = {}
    for (who, number), files in by_sender.items():
        own_names = _own_names(folder, {name: facts["file"] for name, facts in files.items()})
        for name, facts in files.items():
            # An anonymous id is in no roster, and must not be taken for a user's number.
            sender = Sender(who) if name in anonymous else Sender(who, number)
            receipt = Receipt("Canvas", (sender,), is_late=bool(facts["late"]))
            labelled[name] = Label(who, f"{who}/{number}", receipt, own_names[name])
    return labelled


def _own_names(folder: Item, sent: Mapping[str, str]) -> dict[str, str]:
    """Return a student's own name for each file, without the number that Canvas adds.

    The number is kept, as the student's own, if two files would otherwise have one name, or if
    another of their files mentions the numbered name.
    """
    plain = {name: _RESENT.sub("", file, count=1) or file for name, file in sent.items()}
    if plain == sent:
        return plain
    uses = Counter(plain.values())
    texts = {
        name: folder.held[name].read(_SEARCHED_BYTES)
        for name in sent
        if name in folder.held and not (is_archive(name) or is_document(PurePosixPath(name)))
    }

    def is_own(name: str) -> bool:
        word = sent[name].encode(errors="replace")
        return uses[plain[name]] > 1 or any(word in texts[other] for other in texts.keys() - {name})

    return {name: sent[name] if is_own(name) else plain[name] for name in sent}
