"""The files that a course adds to every hand-in. They replace any of the same name."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path, PurePosixPath

from arena.bots.source.files import Files
from arena.bots.source.names import inner_folder
from arena.errors import InputError
from arena.text import listing, shorten


def with_added(
    files: Files,
    wrappers: Sequence[str],
    added: Mapping[str, Path],
    is_code: Callable[[str, Path], bool],
) -> Files:
    """Return a hand-in's files with the course's beside its code. `wrappers` are the folders that
    were round it.

    Raises `InputError` if none of its own code would be left to play."""
    code = [name for name, path in files.paths.items() if is_code(name, path)]
    if not code:
        raise InputError(" ".join(["it has no source file of its own.", *files.notes]))
    inner = inner_folder(code)
    if shared := _shared_folder([*wrappers, *inner.parts], added):
        lost = shared[: max(0, len(shared) - len(inner.parts))]
        files, unwrapped = Files(), files
        files.add(unwrapped, "/".join(lost) or ".")
        code = [str(PurePosixPath(*lost, name)) for name in code]
        inner = PurePosixPath(*inner.parts[: -len(shared)])
    placed = {str(inner / name): path for name, path in added.items()}
    if placed.keys() >= set(code):
        raise InputError(
            f"the course has its own {shorten(listing(code))}, so none of this code would play."
        )
    _make_room(files, placed)
    files.paths |= placed
    return files


def _shared_folder(around: Sequence[str], added: Mapping[str, Path]) -> tuple[str, ...]:
    """Return the end of the path to the student's code that is also a folder of the course's, as
    `src` is for `src/Strategy.java` and `src/Main.java`."""
    folders = {up.parts for name in added for up in PurePosixPath(name).parents}
    endings = (tuple(around[start:]) for start in range(len(around)))
    return next((ending for ending in endings if ending in folders), ())


def _make_room(files: Files, placed: Mapping[str, Path]) -> None:
    """Take out the files that clash with the course's, even by letter case alone. Add a note for
    any that differ from the course's copy."""
    taken = {name.casefold() for name in placed}
    folders = {str(up) for name in taken for up in PurePosixPath(name).parents}
    changed = []
    for name in sorted({*files.paths, *files.links, *files.folders}):
        path = PurePosixPath(name.casefold())
        is_under = any(str(place) in taken for place in (path, *path.parents))
        if is_under or (str(path) in folders and name not in files.folders):
            both = name in placed and name in files.paths
            if not (both and _is_same_text(files.paths[name], placed[name])):
                changed.append(name)
            files.drop(name)
    if changed:
        files.notes.append(f"The course's copy is used in place of {shorten(listing(changed))}.")


def _is_same_text(one: Path, other: Path) -> bool:
    """Return whether two files are the same but for line ends, which Git on Windows changes."""
    if one.stat().st_size > 2 * other.stat().st_size:
        return False
    return one.read_bytes().replace(b"\r\n", b"\n") == other.read_bytes().replace(b"\r\n", b"\n")
