"""Gradescope: a folder `submission_90011` for each hand-in, and one file that says whose they are.

Ruby writes that file, so its keys are like `:name`. A folder holds the attempt that the student
chose, which need not be the latest. The others are under `:history`, and don't count.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from datetime import datetime
from functools import lru_cache
from typing import TYPE_CHECKING

import msgspec
from msgspec import Struct

from arena.bots.source.downloads.items import Item
from arena.bots.source.downloads.label import Label, Labels, Unreadable
from arena.bots.source.receipt import Receipt, Sender
from arena.text import one_line, shorten

if TYPE_CHECKING:
    import yaml

METADATA = "submission_metadata.yml"
_NAME = re.compile(r"submission_\d+")
# The file is large, since it has the autograder's output for every attempt.
_MOST_BYTES = 200_000_000
_SUBMITTER_DEPTH = 4
# The parser slows with each level.
_MOST_DEPTH = 100
# Each submission is written by itself, and some end with the mark for a document's end.
_DOCUMENT_MARK = re.compile(rb"^(---|\.\.\.)[ \t]*\r?$", re.MULTILINE)


class _Submitter(Struct, rename=lambda name: f":{name}"):
    name: str = ""
    sid: str = ""
    email: str = ""


class _Submission(Struct, rename=lambda name: f":{name}"):
    submitters: list[_Submitter] = []
    created_at: str = ""


def labels(folder: Item, names: Collection[str]) -> Labels:
    if not (names := list(filter(_NAME.fullmatch, names))) or METADATA not in folder.held:
        return {}
    receipts = _receipts(folder.held[METADATA].read(_MOST_BYTES + 1))
    return {name: _label(name, receipts.get(name, Receipt("Gradescope", ()))) for name in names}


def _label(name: str, receipt: Receipt) -> Label:
    """Return a hand-in's label. It is named after its senders, since each attempt has a new
    number."""
    who = " & ".join(sorted(sender.name for sender in receipt.senders if sender.name))
    ids = "+".join(sorted(sender.school_id or sender.email for sender in receipt.senders))
    return Label(who or name, f"{name}/{ids or name}", receipt)


@lru_cache(maxsize=1)
def _receipts(content: bytes) -> dict[str, Receipt]:
    import yaml  # here, so that no other command waits for it

    try:
        if len(content) > _MOST_BYTES:
            raise ValueError(f"it is over {_MOST_BYTES // 10**6} MB, which is the limit")
        events = _shallow(yaml.parse(_DOCUMENT_MARK.sub(b"", content), yaml.CBaseLoader))
        # This loader makes only texts, lists and tables, so an id keeps its leading zeros.
        values = yaml.load(yaml.emit(events, Dumper=yaml.CDumper), yaml.CBaseLoader)
        found = msgspec.convert(values, dict[str, _Submission])
        return {name: _receipt(submission) for name, submission in found.items()}
    except (yaml.YAMLError, msgspec.ValidationError, ValueError) as error:
        raise Unreadable(
            f"Gradescope's {METADATA} can't be read, so there is no telling whose each hand-in "
            f"is. Export the submissions again. The cause: {shorten(one_line(str(error)), 300)}"
        ) from None


def _shallow(events: Iterable["yaml.Event"]) -> Iterator["yaml.Event"]:
    """Empty the lists and tables that lie deeper than a submitter. They are most of the file."""
    import yaml

    depth = 0
    for event in events:
        if isinstance(event, yaml.CollectionEndEvent):
            depth -= 1
        if depth <= _SUBMITTER_DEPTH:
            yield event
        if isinstance(event, yaml.CollectionStartEvent):
            depth += 1
        if depth > _MOST_DEPTH:
            raise ValueError(f"it is nested over {_MOST_DEPTH} deep")


def _receipt(submission: _Submission) -> Receipt:
    senders = tuple(
        Sender(person.name.strip(), school_id=person.sid.strip(), email=person.email.strip())
        for person in submission.submitters
    )
    when = re.sub(r" (?=[Z+-])", "", submission.created_at)  # Ruby puts a space before the zone
    return Receipt("Gradescope", senders, time=datetime.fromisoformat(when) if when else None)
