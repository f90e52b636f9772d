"""A site's copy of the files that its course adds to every upload.

The copy is made when the site starts, so an edit in the teacher's folder can't fail an upload. It
stays as it is once the final has begun.
"""

from pathlib import Path

from msgspec.structs import replace

from arena.bots import cache
from arena.bots.source.files import Files, bot_files
from arena.tournament.config.settings import Tournament

ADDED = "added"


def with_own_copy(tournament: Tournament, site_folder: Path, is_fixed: bool) -> Tournament:
    """Return the tournament with the site's copy in place of the teacher's files."""
    folder = site_folder.absolute() / ADDED
    if not is_fixed:
        cache.remove(folder)
        if tournament.added_files:
            Files(tournament.added_files).copy_to(folder)
    added = bot_files(folder).paths if folder.is_dir() else {}
    entries = (replace(e, added_files=added) if e.added_files else e for e in tournament.entries)
    return replace(tournament, entries=tuple(entries), added_files=added)
