"""The site's files: collecting the bots, pruning what is old, and a backup."""

import os
import re
import shutil
import sqlite3
import tarfile
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

from arena.bots import cache
from arena.contest.final import final_of
from arena.contest.ledger import Ledger
from arena.contest.ledger.contents import Contents
from arena.contest.ledger.database import transaction
from arena.contest.organiser.actions import Organiser
from arena.contest.seeds import sealed_final
from arena.errors import HostError, InputError
from arena.results.paths import path_for, site_folder_of
from arena.results.store.database import save_copy
from arena.text import count, listing, shorten
from arena.views.tables.cache import size_text

_BACKUP_ATTEMPTS = 3


def collect(organiser: Organiser, target: Path) -> str:
    """Each contestant's latest good upload, as it was sent, in a folder named for them. `target`
    is a new folder, or a zip."""
    ledger, files, taken = organiser.ledger, {}, set()
    for name, upload in ledger.read().last_good.items():
        folder = re.sub(r'[/\\:*?"<>|]|^\.|[. ]$', "_", name).encode()[:200].decode(errors="ignore")
        folder += f" ({upload.id})" * (folder.casefold() in taken)
        taken.add(folder.casefold())
        files[f"{folder}/{upload.file}"] = ledger.path_of(upload)
    with _drafting(target) as draft:
        if target.suffix.lower() == ".zip":
            with zipfile.ZipFile(draft, "w") as archive:
                for name, path in files.items():
                    archive.write(path, name)
        else:
            draft.mkdir()
            for name, path in files.items():
                (draft / name).parent.mkdir()
                shutil.copy2(path, draft / name)
    return organiser.note(f"Collected {count(len(files), 'bot')}.")


def prune(organiser: Organiser, days: float) -> str:
    """Everyone's latest upload stays, with their latest good one and any in the queue."""
    ledger, before = organiser.ledger, datetime.now(UTC) - timedelta(days=days)
    with ledger.changing() as change:
        contents = change.contents
        kept = {each.id for each in (*contents.latest.values(), *contents.last_good.values())}
        old = [
            each
            for each in contents.uploads
            if each.id not in kept and not each.is_waiting and each.received <= before
        ]
        for upload in old:
            change.mark_pruned(upload)
    folders = [folder for each in old if (folder := ledger.path_of(each).parent).exists()]
    size = sum(cache.size_of(folder)[0] for folder in folders)
    for folder in folders:
        shutil.rmtree(folder)
    removed, _, _ = cache.prune(days)
    return organiser.note(
        f"Pruned {count(len(folders), 'upload')} and {count(len(removed), 'item')} of the cache, "
        f"all over {days:g} days old. That freed {size_text(size + sum(i.size for i in removed))}."
    )


def back_up(organiser: Organiser, target: Path) -> str:
    """A gzipped tar of one folder, in which `arena serve` goes on from the moment of the backup."""
    if not target.name.lower().endswith((".tar.gz", ".tgz")):
        raise InputError(f"A backup is a gzipped tar, so name it {target.name}.tar.gz.")
    with _drafting(target) as draft:
        for _ in range(_BACKUP_ATTEMPTS):
            with tempfile.TemporaryDirectory(dir=draft.parent) as scratch:
                try:
                    if (left_out := _write_backup(organiser, draft, Path(scratch))) is not None:
                        break
                except FileNotFoundError as error:  # it has just been pruned, or moved
                    failure = f"{error.filename} is missing."
                else:
                    failure = "The contest kept changing its phase."
        else:
            raise HostError(f"The backup could not be made. {failure}")
        draft.chmod(0o600)
    lacks = f" It lacks {shorten(listing(left_out), 300)}, from outside" if left_out else ""
    return organiser.note(f"Made a backup.{lacks}" + " the tournament's folder." * bool(lacks))


def _write_backup(organiser: Organiser, draft: Path, scratch: Path) -> list[str] | None:
    """The names of the house bots that are left out, or None if the phase changed meanwhile.

    The ledger is copied first, so the results hold at least all that it says has been played.
    """
    ledger, tournament = organiser.ledger, organiser.tournament
    copy = scratch / path_for(tournament.name)
    site_folder_of(copy).mkdir(0o700, parents=True)
    target = sqlite3.connect(site_folder_of(copy) / ledger.path.name)
    with transaction(ledger.path) as db, closing(target):
        db.backup(target)
    then = (copied := Ledger(copy)).read()
    final = (final_of(ledger.results), final_of(copy))
    sealed = (sealed_final(ledger), sealed_final(copied))
    for source, to in ((ledger.results, copy), final if then.facts.final else sealed):
        if source.exists() or (source == ledger.results and then.facts.seed_sha256):
            save_copy(source, to)
    if _stage(ledger.read()) != _stage(then):
        return None

    file, top = Path(tournament.source).absolute(), Path(copy.stem)
    site, left_out = top / site_folder_of(path_for(tournament.name)), []
    with tarfile.open(draft, "w:gz", compresslevel=3) as archive:
        archive.add(scratch, top)
        archive.add(file.resolve(), top / file.name)
        for upload in then.uploads:
            if upload.id not in then.pruned:
                path = ledger.path_of(upload)
                archive.add(path, site / path.relative_to(ledger.folder.absolute()))
        for finalist in then.facts.final.finalists if then.facts.final else ():
            if finalist.path and not finalist.path.startswith("uploads"):
                archive.add(ledger.folder / finalist.path, site / finalist.path)
        house = {e.path: e.name for e in tournament.entries if not e.is_sample and e.path}
        left_out += [entry.name for entry in tournament.entries if not entry.path]
        for path, name in house.items():
            if file.parent in path.parents and path.exists():
                archive.add(path.resolve(), top / path.relative_to(file.parent))
            else:
                left_out.append(name)
    return left_out


def _stage(contents: Contents) -> object:
    facts = contents.facts
    return facts.seed_sha256, facts.final_seed_sha256, bool(facts.final)


@contextmanager
def _drafting(target: Path) -> Iterator[Path]:
    """A path that becomes `target` once it is whole. Nothing is overwritten."""
    if os.path.lexists(target) and not (target.is_dir() and not any(target.iterdir())):
        raise InputError(f"{target} is there already. Choose another name.")
    target.absolute().parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".arena-", dir=target.absolute().parent) as scratch:
        yield (draft := Path(scratch, "draft"))
        draft.rename(target)
