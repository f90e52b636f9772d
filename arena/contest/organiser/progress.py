"""Who has uploaded, who has failed and why, and who is in the queue."""

from collections import Counter
from datetime import datetime

from msgspec import Struct, to_builtins

from arena.contest.contest import Phase, phase_of
from arena.contest.deadlines import deadline
from arena.contest.ledger import Ledger
from arena.contest.ledger.contents import Contents, Upload
from arena.course.lines import NOTHING
from arena.course.marks import gist
from arena.text import count, dated, shorten
from arena.tournament.config.settings import Tournament
from arena.views.tables.table import Cell, Table


class ContestantProgress(Struct, frozen=True):
    """The fields are public JSON. `state` is that of their latest `upload`, unless they are out.
    `playing` is the id of the upload that plays, and `closes` a deadline of their own."""

    name: str
    state: str
    upload: int | None
    received: datetime | None
    uploads: int
    playing: int | None
    place: int | None
    closes: datetime | None
    why: str
    members: list[str]


class Progress(Struct, frozen=True):
    """`queue` has the ids of the uploads that are waiting, in order."""

    phase: Phase
    closes: datetime | None
    contestants: list[ContestantProgress]
    queue: list[int]


def progress_of(tournament: Tournament, ledger: Ledger) -> Progress:
    contents = ledger.read()
    latest = {each.name: each for each in ledger.in_full(list(contents.latest.values()))}
    sent = Counter(each.name for each in contents.uploads)
    people = []
    house_bots = contents.facts.removals.keys() - contents.contestants.keys()
    for name in sorted({*contents.members, *house_bots}, key=str.casefold):
        upload, playing = latest.get(name), contents.playing.get(name)
        state, why = _state_of(name, upload, contents)
        people.append(
            ContestantProgress(
                name=name,
                state=state,
                upload=upload.id if upload else None,
                received=upload.received if upload else None,
                uploads=sent[name],
                playing=playing.id if playing else None,
                place=upload.place if upload else None,
                closes=contents.contestants[name].closes if name in contents.contestants else None,
                why=why,
                members=[each.name for each in contents.members.get(name, ())],
            )
        )
    queue = [each.id for each in contents.queue]
    return Progress(phase_of(tournament, contents), deadline(tournament, contents), people, queue)


def _state_of(name: str, upload: Upload | None, contents: Contents) -> tuple[str, str]:
    removal = contents.removal_of(name)
    if removal and (
        removal.how == "disqualified" or not upload or upload.id <= removal.last_upload
    ):
        return removal.how, removal.reason
    if not upload:
        return NOTHING, ""
    if upload.held:
        return "held", contents.troubles.get(upload.id, "")
    return upload.state, failure_of(upload)


def failure_of(upload: Upload) -> str:
    """Return the step that an upload failed, and why. The upload must have its report."""
    return "".join(
        f"{step.name}: {step.detail}" for step in upload.steps if step.status == "failed"
    )


def tally(progress: Progress) -> str:
    people = progress.contestants
    states = Counter(each.state for each in people)
    parts = [f"{number:,} {state}" for state, number in states.most_common()]
    playing = sum(bool(each.playing) for each in people)
    return (
        f"{count(len(people), 'contestant')}, {playing:,} with a bot in play. "
        + f"By their latest upload: {', '.join(parts)}. " * bool(parts)
        + f"In the queue: {len(progress.queue):,}."
    )


def progress_table(progress: Progress, plain: bool) -> Table:
    people = progress.contestants
    if plain:
        records = (to_builtins(each) | {"members": "; ".join(each.members)} for each in people)
        return Table(
            ContestantProgress.__struct_fields__, [list(each.values()) for each in records]
        )
    rows: list[list[Cell]] = [
        [
            each.name,
            each.state + f", number {each.place}" * bool(each.place),
            each.upload,
            dated(each.received) if each.received else None,
            each.playing,
            dated(each.closes) if each.closes else None,
            shorten(gist(each.why), 100),
        ]
        for each in people
    ]
    headers = ["Name", "Latest", "Upload", "Received", "Playing", "Extension", "Why"]
    phase = "in its final" if progress.phase == "final" else progress.phase
    closes = f"Deadline: {dated(progress.closes)}." if progress.closes else "It has no deadline."
    title = f"The contest is {phase}. {closes}"
    return Table(headers, rows, (0, 1, 3, 5, 6), title, [tally(progress)])
