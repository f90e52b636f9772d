"""The starting points for a draft: a kit, or an upload."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from arena import shipped
from arena.bots.kits import missing_toolchain
from arena.bots.languages.recognise import is_code
from arena.bots.source.credentials import drop_credentials
from arena.bots.source.entry import Entry
from arena.bots.source.files import Files, bot_files
from arena.bots.source.snapshot import unwrapped
from arena.contest.uploads import Refusal
from arena.errors import InputError
from arena.tournament.config.settings import Tournament


class Start(NamedTuple):
    """The files that a draft starts from. `folder` is the path of the folders that wrapped them."""

    files: Files
    stem: str
    folder: str = ""


def usable_kits(tournament: Tournament) -> list[str]:
    """Return the names of the course's own kits, and of ours that this host can build."""
    return [
        name
        for name, folder in tournament.kits.items()
        if folder.parent != shipped.KITS or not missing_toolchain(name)
    ]


@contextmanager
def from_kit(folder: Path) -> Iterator[Start]:
    files = bot_files(folder)
    drop_credentials(files)
    yield Start(files, f"{folder.name}-bot" if folder.parent == shipped.KITS else folder.name)


@contextmanager
def from_upload(path: Path) -> Iterator[Start]:
    """Unpack an upload for as long as this is held. Raises `Refusal` if it can't be."""
    if not path.is_file():
        raise Refusal("wrong", "That upload is old, and the organiser has cleared it away.")
    try:
        entry = Entry("upload", path)
        with unwrapped(entry, is_code) as (files, wrappers):
            yield Start(files, entry.stem, "/".join(wrappers))
    except InputError as error:
        raise Refusal("not_a_bot", f"That upload can't be opened: {error}") from None
    except UnicodeEncodeError:
        raise Refusal("not_a_bot", "A file's name in that upload is not UTF-8.") from None
