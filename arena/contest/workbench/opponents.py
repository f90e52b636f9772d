"""The opponents that a contestant may practise against."""

from typing import Literal, NamedTuple

from msgspec.structs import replace

from arena import shipped
from arena.bots.source.entry import Entry
from arena.contest.contest import Contest
from arena.contest.ledger.contents import Upload
from arena.views.privacy import practice_reader


class Opponent(NamedTuple):
    kind: Literal["house", "sample", "own", "entrant"]
    entry: Entry


def opponents_of(contest: Contest, name: str) -> dict[str, Opponent]:
    """Return a contestant's possible opponents, by the names that ask for them.

    No opponent's entry has the contestant's own name.
    """
    field, contents = contest.field, contest.contents
    reader = practice_reader([name], (), field.house if field.traits.has_house_bots else None)
    house_bots = field.house or contest.tournament.usual_house
    found = {
        bot.name: Opponent("house" if bot.name in house_bots else "entrant", bot)
        for bot in field.entries
        if bot.name != name and reader.knows_of(bot.name)
    }
    for sample in shipped.SAMPLE_NAMES:
        entry = Entry(sample if sample != name else f"{sample} (sample)", shipped.SAMPLES / sample)
        found.setdefault(entry.name, Opponent("sample", entry))
    for upload in reversed(contents.uploads):
        if upload.name == name:
            found[f"upload:{upload.id}"] = _own(contest, upload)
    if upload_in_play := contents.playing.get(name):
        found[name] = _own(contest, upload_in_play)
    return found


def _own(contest: Contest, upload: Upload) -> Opponent:
    label = f"upload {upload.id}"
    if label == upload.name:
        label += " (earlier)"
    return Opponent("own", replace(contest.entry_of(upload), name=label))
