"""Telling a class's hand-ins from one bot, whatever site they came from.

The rule that picks a program would pick one student's, and the others would be lost in silence.
"""

import re
from collections import Counter, defaultdict
from contextlib import suppress
from pathlib import PurePosixPath

from arena.bots.languages import SOURCE_ENDINGS, roles
from arena.bots.languages.project import Project
from arena.bots.languages.recognise import candidates_in
from arena.bots.source.archive_formats import open_archive
from arena.bots.source.downloads import hand_ins_among
from arena.bots.source.finding import FEWEST_IN_A_CLASS
from arena.bots.source.names import UNREAD_ARCHIVE_ENDINGS, inner_folder, is_archive
from arena.errors import InputError
from arena.text import listing, shorten

# An author may well keep `greedy.py` and `minimax.py` beside `bot.py`, but hardly this many.
_FEWEST_LOOSE_FILES = 8
_ID = re.compile(r"\d{4,}")
# Every package of one project may have these.
_IN_ANY_PACKAGE = ("__init__", "index", "mod", "package-info")


def refuse_many(project: Project) -> None:
    """Raise `InputError` if several bots lie side by side at the project's top.

    Several means two that have a course site's names or numbers, three in folders or archives, or
    eight in all. A bot.toml or a manifest at the top says that it is one bot.
    """
    top = project.at(inner_folder(project.names))
    programs = candidates_in(project)
    if any(
        program.is_declared and top.folder.is_relative_to(program.project.folder)
        for program in programs
    ):
        return

    programs = [
        program for program in programs if program.project.folder.is_relative_to(top.folder)
    ]

    def item_of(full_name: str) -> str:
        return PurePosixPath(full_name).relative_to(top.folder).parts[0]

    bots = {
        item_of(program.full_name) for program in programs if program.speaks or program.is_declared
    }
    bots |= {name.partition("/")[0] for name in top.names if _is_packed_code(top, name)}
    bots |= _with_the_same_files(top)
    apart = {name for name in bots if name not in top or not name.lower().endswith(SOURCE_ENDINGS)}
    has_own = any(
        program.has_main_name and item_of(program.full_name) in top for program in programs
    )
    is_class = (
        len(bots) >= _FEWEST_LOOSE_FILES
        or (apart and len(apart if has_own else bots) >= FEWEST_IN_A_CLASS)
        or max(Counter(_ID.sub("#", name) for name in apart).values(), default=0) > 1
        or len(hand_ins_among(top.path(), bots).hand_ins) > 1
    )
    if is_class:
        raise InputError(
            f"it holds {len(bots)} bots side by side: {shorten(listing(sorted(bots)), 300)}. If "
            'they are a class\'s, unpack them into entries/, and list "entries/*" in `bots`. If '
            "they are one author's, say which plays with a bot.toml beside them."
        )


def _is_packed_code(top: Project, name: str) -> bool:
    if roles.is_foreign(name) or roles.is_test_or_tool(name):
        return False
    # Only .rar and .7z, since the others compress one file, such as a model.
    if not is_archive(name):
        return name.lower().endswith(UNREAD_ARCHIVE_ENDINGS[:2])
    with suppress(InputError), open_archive(top.path(name)) as members:
        return any(member.name.lower().endswith(SOURCE_ENDINGS) for member in members)
    return False


def _with_the_same_files(top: Project) -> set[str]:
    """Find the folders that each have a `strategy.py`, say, with no code above to join them."""
    holders = defaultdict(set)
    for name in top.own(*SOURCE_ENDINGS):
        path = PurePosixPath(name)
        if not roles.is_test_or_tool(name) and path.stem not in _IN_ANY_PACKAGE:
            if len(path.parts) == 1:
                return set()
            holders[path.name].add(path.parts[0])
    return {folder for folders in holders.values() if len(folders) > 1 for folder in folders}
