"""The progress report: who has uploaded, who has failed and why, and who is in the queue."""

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
    """A contestant's row of the progress report. The fields are public JSON.

    `state` is that of their latest `upload`, unless they have been removed. `playing` is the id of
    the upload that plays, and `closes` a deadline of their own.
    """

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
    """The progress of all contestants. `queue` has the ids of the waiting uploads, in order."""

    phase: Phase
    closes: datetime | None
    contestants: list[ContestantProgress]
    queue: list[int]


def progress_of(tournament: Tournament, ledger: Ledger) -> Progress:
    contents = ledger.read()
    latest = {upload.name: upload for upload in ledger.in_full(list(contents.latest.values()))}
    sent = Counter(upload.name for upload in contents.uploads)
    contestants = []
    house_bots = contents.facts.removals.keys() - contents.contestants.keys()
    for name in sorted({*contents.members, *house_bots}, key=str.casefold):
        upload, playing = latest.get(name), contents.playing.get(name)
        state, why = _state_of(name, upload, contents)
        contestants.append(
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
                members=[person.name for person in contents.members.get(name, ())],
            )
        )
    queue = [queued.id for queued in contents.queue]
    return Progress(
        phase_of(tournament, contents), deadline(tournament, contents), contestants, queue
    )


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
    contestants = progress.contestants
    states = Counter(contestant.state for contestant in contestants)
    parts = [f"{number:,} {state}" for state, number in states.most_common()]
    playing = sum(1 for contestant in contestants if contestant.playing)
    text = f"{count(len(contestants), 'contestant')}, {playing:,} with a bot in play. "
    if parts:
        text += f"By their latest upload: {', '.join(parts)}. "
    return text + f"In the queue: {len(progress.queue):,}."


def progress_table(progress: Progress, plain: bool) -> Table:
    contestants = progress.contestants
    if plain:
        records = (
            to_builtins(contestant) | {"members": "; ".join(contestant.members)}
            for contestant in contestants
        )
        return Table(
            ContestantProgress.__struct_fields__, [list(record.values()) for record in records]
        )
    rows: list[list[Cell]] = [
        [
            contestant.name,
            f"{contestant.state}, number {contestant.place}"
            if contestant.place
            else contestant.state,
            contestant.upload,
            dated(contestant.received) if contestant.received else None,
            contestant.playing,
            dated(contestant.closes) if contestant.closes else None,
            shorten(gist(contestant.why), 100),
        ]
        for contestant in contestants
    ]
    headers = ["Name", "Latest", "Upload", "Received", "Playing", "Extension", "Why"]
    phase = "in its final" if progress.phase == "final" else progress.phase
    closes = f"Deadline: {dated(progress.closes)}." if progress.closes else "It has no deadline."
    title = f"The contest is {phase}. {closes}"
    return Table(headers, rows, (0, 1, 3, 5, 6), title, [tally(progress)])
