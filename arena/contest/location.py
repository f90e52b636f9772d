"""Finding a tournament's results file, from whichever folder a command is run.

A hidden file beside the tournament's remembers where its site is.
"""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from arena import shipped
from arena.contest.final import final_of, is_final
from arena.contest.ledger.database import records_a_final
from arena.errors import InputError
from arena.results.paths import newest, path_for, site_folder_of
from arena.results.store.database import has_results, is_locked
from arena.results.store.reader import open_results
from arena.tournament.config.file import read_name
from arena.userfiles.paths import path_from


def find_results(given: str | None, say: Callable[[str], None]) -> Path:
    """Return the file that a RESULTS argument means. Raises InputError.

    A results file or an export means itself. A tournament's file or name means its results, or its
    final once that has begun, and `say` is told which. No argument means the newest in results/."""
    if given is None:
        results = newest()
    elif not (found := _of_tournament(given)):
        return Path(given)
    else:
        results = found
    if _has_final(results):
        say(f"Reading the final, {final_of(results)}. The games before it are in {results}.")
        return final_of(results)
    if given or is_final(results):
        say(f"Reading {results}.")
    return results


def _of_tournament(given: str) -> Path | None:
    """Return the results from before any final, or None if `given` stands for no tournament."""
    is_toml = given.lower().endswith(".toml")
    if os.path.isfile(given) and not is_toml:
        return None
    file, named = Path(given if is_toml else f"{given}.toml"), path_for(given.removesuffix(".toml"))
    if not os.path.isfile(file):
        return named if _has_games(named) else None
    name = read_name(file)
    results = find_site(file, name, None)
    if not site_folder_of(results).is_dir():
        results = find_run(file, name, None)
    if _has_games(results):
        return results
    if not is_toml and _has_games(named):  # a bare word may be another tournament's name
        return named
    raise InputError(
        f"{file} has no games in {results}. Play them with `arena run` or `arena serve`, or name "
        "the results file that --out chose."
    )


def _has_games(results: Path) -> bool:
    return os.path.isfile(results) or os.path.isfile(final_of(results))


def _has_final(results: Path) -> bool:
    """Return whether these results have a final that has begun.

    A final whose file is lost still counts. A file that was left by a site that is gone does not.
    """
    if not os.path.isfile(final_of(results)):
        return records_a_final(results)
    if site_folder_of(results).is_dir() or not has_results(results):
        return True
    with open_results(results) as before:
        return bool(before.site)


def find_site(file: Path, name: str, out: Path | None, to_serve: bool = False) -> Path:
    """Return the results file of a tournament's site, which may not exist yet.

    `file` and `name` are the tournament's. Raises InputError if `out` has no site, and the
    tournament is being served from elsewhere.
    """
    known = _remembered(file)
    if out:
        if known and not to_serve and _is_running(known) and not site_folder_of(out).is_dir():
            raise InputError(f"There is no site for {out}. {file} is being served from {known}.")
        return out
    # A file that --out once chose is served again only by --out.
    if known and to_serve and known.parts[-2:] != path_for(name).parts:
        known = None
    found = [path for path in _places(file, name, known) if site_folder_of(path).is_dir()]
    return next(filter(_is_running, found), found[0] if found else _places(file, name)[0])


def find_run(file: Path, name: str, out: Path | None) -> Path:
    """Return the file where `arena run` has put the games of a tournament with no site."""
    places = _places(file, name)
    return out or next(filter(has_results, places), places[0])


def _places(file: Path, name: str, known: Path | None = None) -> list[Path]:
    """Return where a tournament's results may be, the likeliest first.

    The places are under the current folder, at the `known` path, and under the file's own folder.
    """
    usual = path_for(name)
    places = [path for path in (known, file.parent / usual) if path]
    return places if _is_anothers(usual, file) else [usual, *places]


def _is_anothers(results: Path, file: Path) -> bool:
    """Return whether `file` is from another folder, and `results` are a local namesake's."""
    if file.parent.resolve() == Path.cwd() or file.parent == shipped.TOURNAMENTS:
        return False
    for other in Path().glob("*.toml"):
        with suppress(InputError):
            if path_for(read_name(other)) == results and other.resolve() != file.resolve():
                return True
    return False


def remember_site(file: Path, results: Path) -> None:
    if file.parent != shipped.TOURNAMENTS and _remembered(file) != _tidy(results):
        with suppress(OSError):  # the folder may be another's, and the site works without it
            path = path_from(file.resolve().parent, results.resolve())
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
    return Path(path_from(".", path.resolve()))
