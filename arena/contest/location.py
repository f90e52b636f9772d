"""Which results file is a tournament's site's, from whichever folder a command is run.

A hidden file beside the tournament's remembers it.
"""

import os
from contextlib import suppress
from pathlib import Path

from arena import shipped
from arena.errors import InputError
from arena.results.paths import path_for, site_folder_of
from arena.results.store.database import has_results, is_locked


def find_site(file: Path, name: str, out: Path | None, to_serve: bool = False) -> Path:
    """The results file, which may have no site yet. `file` and `name` are the tournament's."""
    usual, known = path_for(name), _remembered(file)
    if out:
        if known and not to_serve and _is_running(known) and not site_folder_of(out).is_dir():
            raise InputError(f"There is no site for {out}. {file} is being served from {known}.")
        return out
    # A file that --out once chose is served again only by --out.
    if known and to_serve and known.parts[-2:] != usual.parts:
        known = None
    found = [p for p in (usual, known, file.parent / usual) if p and site_folder_of(p).is_dir()]
    return next(filter(_is_running, found), found[0] if found else usual)


def find_run(file: Path, name: str, out: Path | None) -> Path:
    """Where `arena run` has put the games of a tournament that has no site."""
    usual = path_for(name)
    return out or next(filter(has_results, (usual, file.parent / usual)), usual)


def remember_site(file: Path, results: Path) -> None:
    if file.parent != shipped.TOURNAMENTS and _remembered(file) != _tidy(results):
        with suppress(OSError):  # the folder may be another's, and the site works without it
            path = os.path.relpath(results.resolve(), file.resolve().parent)
            _note_of(file).write_bytes(os.fsencode(path))


def _is_running(results: Path) -> bool:
    return is_locked(site_folder_of(results))


def _note_of(file: Path) -> Path:
    return file.resolve().with_name(f".{file.resolve().name}.site")


def _remembered(file: Path) -> Path | None:
    try:
        return _tidy(file.resolve().parent / os.fsdecode(_note_of(file).read_bytes()))
    except (OSError, ValueError):
        return None


def _tidy(path: Path) -> Path:
    return Path(os.path.relpath(path.resolve()))
