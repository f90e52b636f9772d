"""The site's files: collecting the bots, pruning what is old, and a backup."""

import io
import os
import shutil
import tarfile
import tempfile
import time
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import IO

from arena.bots import cache
from arena.contest.added_files import ADDED
from arena.contest.final import final_of
from arena.contest.ledger.contents import Contents
from arena.contest.organiser.actions import Organiser
from arena.contest.organiser.marks import class_of_site
from arena.contest.seeds import sealed_final
from arena.contest.workbench.drafts import Drafts
from arena.course.feedback_folder import JudgeClass, write_feedback
from arena.course.roster import Roster
from arena.errors import HostError, InputError
from arena.results.paths import path_for, site_folder_of
from arena.results.store.database import unnamed_copy
from arena.system import system
from arena.text import count, listing, shorten
from arena.tournament.config.settings import Tournament
from arena.userfiles.writing import PRIVATE, file_name_for, new_private_file, writing_to
from arena.views.tables.cache import size_text

_BACKUP_ATTEMPTS = 3


def collect(organiser: Organiser, target: Path) -> str:
    """Copy each contestant's latest good upload, as it was sent, to a folder named for them.

    `target`, which holds those folders, is a new folder or a zip.
    """
    ledger, files, taken = organiser.ledger, {}, set[str]()
    for name, upload in ledger.read().last_good.items():
        files[f"{file_name_for(name, taken)}/{upload.file}"] = ledger.path_of(upload)
    with _drafting(target) as unfinished:
        if target.suffix.lower() == ".zip":
            with zipfile.ZipFile(unfinished, "w") as archive:
                for name, path in files.items():
                    archive.write(path, name)
        else:
            unfinished.mkdir()
            for name, path in files.items():
                (unfinished / name).parent.mkdir()
                shutil.copy2(path, unfinished / name)
    return organiser.note(f"Collected {count(len(files), 'bot')}.")


def feedback(
    organiser: Organiser,
    target: Path,
    roster: Roster | None = None,
    judge: JudgeClass | None = None,
) -> str:
    """Write each entrant's page of feedback. `target` is a folder, or a new zip."""
    made, final = class_of_site(organiser, roster), organiser.ledger.read().facts.final
    shows_games = not (final and final.takes_late_work and not final.is_finished)
    return organiser.note(write_feedback(made, target, shows_games, judge))


def prune(organiser: Organiser, days: float) -> str:
    """Remove old uploads that were replaced, and unused builds. It needs no room on the disk."""
    ledger, before = organiser.ledger, datetime.now(UTC) - timedelta(days=days)
    with ledger.changing() as change:  # so that none is queued again meanwhile
        old = [upload for upload in change.contents.replaced if upload.received <= before]
        parents = (ledger.path_of(upload).parent for upload in old)
        folders = [folder for folder in parents if folder.exists()]
        size = sum(cache.size_of(folder)[0] for folder in folders)
        for folder in folders:
            shutil.rmtree(folder)
    size += Drafts(ledger).prune()
    removed, _, _ = cache.prune(days)
    return organiser.note(
        f"Pruned {count(len(folders), 'upload')} and {count(len(removed), 'item')} of the cache, "
        f"all over {days:g} days old. That freed {size_text(size + sum(i.size for i in removed))}."
    )


def back_up(organiser: Organiser, target: Path) -> str:
    """Write a backup: a gzipped tar of one folder, in which `arena serve` can carry on."""
    if not target.name.lower().endswith((".tar.gz", ".tgz")):
        raise InputError(f"A backup is a gzipped tar, so name it {target.name}.tar.gz.")
    _make_way(target)
    for _ in range(_BACKUP_ATTEMPTS):
        try:
            with new_private_file(target) as file:
                left_out = _write_backup(organiser, file, target.absolute().parent)
            break
        except FileNotFoundError as error:  # it has just been pruned, or moved
            failure = f"{error.filename} is missing."
        except _PhaseChanged:
            failure = "The contest kept changing its phase."
    else:
        raise HostError(f"The backup could not be made. {failure}")
    sentence = "Made a backup."
    if left_out:
        names = shorten(listing(left_out), 300)
        sentence += f" It lacks {names}, from outside the tournament's folder."
    return organiser.note(sentence)


class _PhaseChanged(Exception):
    pass


def _write_backup(organiser: Organiser, file: IO[bytes], scratch: Path) -> list[str]:
    """Write a backup, and return the names of what it leaves out. `scratch` is a folder with room.

    The ledger is copied first, so the results hold at least all that it says has been played. It is
    written last, so a part of a backup holds no ledger, and can't be served as if it were whole.
    """
    ledger, usual = organiser.ledger, path_for(organiser.tournament.name)
    top = Path(usual.stem)
    site = top / site_folder_of(usual)
    then, ledger_bytes = ledger.copy()
    sources = {top / usual: ledger.results}
    if then.facts.final:
        sources[top / final_of(usual)] = final_of(ledger.results)
    else:
        sources[site / sealed_final(ledger).name] = sealed_final(ledger)

    with ExitStack() as stack:
        copies = {
            name: stack.enter_context(unnamed_copy(source, scratch))
            for name, source in sources.items()
            if source.exists() or (source == ledger.results and then.facts.seed_sha256)
        }
        if _stage(ledger.read()) != _stage(then):
            raise _PhaseChanged
        copies[site / ledger.path.name] = io.BytesIO(ledger_bytes)

        archive = stack.enter_context(tarfile.open("", "w:gz", file, compresslevel=3))
        for folder in (top, top / usual.parent, site):
            archive.addfile(_member(folder, 0o700, tarfile.DIRTYPE))
        left_out = _add_tournament(archive, organiser.tournament, top)
        replaced = {upload.id for upload in then.replaced}
        for upload in then.uploads:
            path = ledger.path_of(upload)
            with suppress(FileNotFoundError) if upload.id in replaced else nullcontext():
                archive.add(path, site / path.relative_to(ledger.folder.absolute()))
        for finalist in then.facts.final.finalists if then.facts.final else ():
            if finalist.path and not finalist.path.startswith("uploads"):
                archive.add(ledger.folder / finalist.path, site / finalist.path)
        for base in Drafts(ledger).bases():
            archive.add(base, site / base.relative_to(ledger.folder))
        if (ledger.folder / ADDED).is_dir():
            archive.add(ledger.folder / ADDED, site / ADDED)
        for name, copy in copies.items():
            member = _member(name, PRIVATE, tarfile.REGTYPE)
            member.size = copy.seek(0, os.SEEK_END)
            copy.seek(0)
            archive.addfile(member, copy)
    return left_out


def _add_tournament(archive: tarfile.TarFile, tournament: Tournament, top: Path) -> list[str]:
    """Add the tournament's file, and the house bots and material that are in its folder.

    Returns the names of the house bots and material that are not added.
    """
    file = Path(tournament.source).absolute()
    archive.add(file.resolve(), top / file.name)
    wanted = {e.path: e.name for e in tournament.entries if not e.is_sample and e.path}
    wanted |= {path: path.name for path in tournament.material}
    left_out = [entry.name for entry in tournament.entries if not entry.path]
    for path, name in wanted.items():
        if file.parent in path.parents and path.exists():
            archive.add(path.resolve(), top / path.relative_to(file.parent))
        else:
            left_out.append(name)
    return left_out


def _member(name: Path, mode: int, kind: bytes) -> tarfile.TarInfo:
    member = tarfile.TarInfo(name.as_posix())
    member.mode, member.type, member.mtime = mode, kind, int(time.time())
    member.uid, member.gid = system.user_and_group()
    return member


def _stage(contents: Contents) -> object:
    facts = contents.facts
    return facts.seed_sha256, facts.final_seed_sha256, bool(facts.final)


def _make_way(target: Path) -> None:
    """Make the folder that is to hold `target`. Raises InputError if `target` is taken."""
    if os.path.lexists(target) and not (target.is_dir() and not any(target.iterdir())):
        raise InputError(f"{target} is there already. Choose another name.")
    target.absolute().parent.mkdir(parents=True, exist_ok=True)


@contextmanager
def _drafting(target: Path) -> Iterator[Path]:
    """Yield a path that becomes `target` once it is whole."""
    _make_way(target)
    with (
        writing_to(target),
        tempfile.TemporaryDirectory(prefix=".arena-", dir=target.absolute().parent) as scratch,
    ):
        unfinished = Path(scratch, "draft")
        yield unfinished
        unfinished.rename(target)
