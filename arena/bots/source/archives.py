"""Unpacking and packing a bot. Every member is checked before anything is written."""

import os
import posixpath
import shutil
import stat
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from pathlib import Path, PurePosixPath
from typing import IO

from arena.bots.source.archive_formats import Member, open_archive
from arena.bots.source.files import (
    FOLDER_MARKS,
    MAX_DEPTH,
    MAX_FILES,
    VENV_PARTS,
    Files,
    TooBig,
    advice_on_bulk,
    check_size,
    is_executable,
    left_out,
    outside_link,
)
from arena.bots.source.names import is_clutter
from arena.errors import InputError
from arena.system import system
from arena.text import shorten
from arena.userfiles.writing import writing_to

MAX_ZIP_BYTES = 100_000_000
_TOO_LARGE = f"the zip is over {MAX_ZIP_BYTES // 10**6} MB, which is the limit."

Members = dict[PurePosixPath, Member]


@dataclass
class Unpacked:
    """The totals unpacked so far for one bot. Archives inside archives share the limits."""

    files: int = 0
    size: int = 0
    most_packed: float = MAX_ZIP_BYTES


def unpack(
    archive: Path,
    folder: Path,
    unpacked: Unpacked | None = None,
    only: Mapping[str, str] | None = None,
) -> list[str]:
    """Unpack an archive into `folder`, and return notes on what was left out.

    With `only`, just those files or folders are unpacked, under the new names that it gives. Raises
    `InputError` if the archive is damaged, unsafe or too big.
    """
    unpacked = unpacked or Unpacked()
    if archive.stat().st_size > unpacked.most_packed and _is_junk(archive):
        raise TooBig(_TOO_LARGE)
    with open_archive(archive) as listed:
        wanted = listed if only is None else _renamed(listed, only)
        if unpacked.files + len(wanted) > MAX_FILES:
            sizes = _sure_to_count(wanted)
            check_size(sizes, unpacked.files + len(sizes), 0)
        members = _by_path(wanted)
        notes = _leave_out(members, _made_by_tools(members))
        _count(members, unpacked)
        _refuse_clashes(members)
        links = _link_targets(members, notes)
        if not any(member.kind == "file" for member in members.values()):
            notes += [f"{name} is only a link." for name in list(links)[:1]]
            raise InputError(f"the archive holds no files. {' '.join(notes)}".strip())
        with writing_to(folder):
            notes += _write(members, links, folder)
    return notes


def pack(files: Files, out: IO[bytes]) -> None:
    def member(name: str, mode: int) -> zipfile.ZipInfo:
        info = zipfile.ZipInfo(name)
        info.compress_type, info.external_attr = zipfile.ZIP_DEFLATED, mode << 16
        return info

    with zipfile.ZipFile(out, "w") as archive:
        for name in sorted(files.paths.keys() - files.links.keys()):
            mode = stat.S_IFREG | (0o755 if is_executable(files.paths[name]) else 0o644)
            with (
                files.paths[name].open("rb") as source,
                archive.open(member(name, mode), "w") as to,
            ):
                shutil.copyfileobj(source, to)
        for name in sorted(files.links):
            archive.writestr(member(name, stat.S_IFLNK | 0o777), files.link_text(name))
        for name in sorted(files.folders):
            archive.writestr(member(f"{name}/", stat.S_IFDIR | 0o755), b"")


def _is_junk(archive: Path) -> bool:
    """Return whether a file starts with zeros, and so is not worth opening. Any other large archive
    is opened, since most of it may be left out."""
    try:
        with archive.open("rb") as file:
            return not any(file.read(2))
    except OSError:
        return False


def _renamed(members: list[Member], names: Mapping[str, str]) -> list[Member]:
    return [
        member._replace(name=str(new / PurePosixPath(member.name).relative_to(old)))
        for member in members
        for old, new in names.items()
        if old.rpartition("/")[2] in member.name  # a quick test, before the slow one
        and PurePosixPath(member.name).is_relative_to(old)
    ]


def _sure_to_count(listed: list[Member]) -> dict[str, int]:
    """Return the sizes of the files that no rule could leave out.

    This works on strings, since making a path of each name would delay a refusal by seconds.
    """
    sizes = {f"/{posixpath.normpath(m.name)}": m.size for m in listed if m.kind != "folder"}
    marked = {
        name.removesuffix(f"/{mark}")
        for mark in FOLDER_MARKS
        for name in sizes
        if name.endswith(f"/{mark}")
    }

    @cache
    def stays(folder: str) -> bool:
        parts = folder.split("/", MAX_DEPTH)
        outer = accumulate(parts, "{}/{}".format)
        return marked.isdisjoint(outer) and not any(map(is_clutter, parts))

    def counts(name: str) -> bool:
        folder, _, file = name.rpartition("/")
        return stays(folder) and not is_clutter(file)

    return {name[1:]: size for name, size in sizes.items() if counts(name)}


def _by_path(listed: list[Member]) -> Members:
    members: Members = {}
    for member in listed:
        path, shown = PurePosixPath(member.name), shorten(member.name, 80)
        if path.is_absolute() or ".." in path.parts or member.name[1:3] == ":/":
            raise InputError(f"the archive holds `{shown}`, which leads outside the bot's folder.")
        if not path.parts or any(is_clutter(part) and part != ".cache" for part in path.parts):
            continue
        if path in members and member.kind != "folder":
            raise InputError(f"the archive holds `{shown}` twice.")
        members.setdefault(path, member)
    return members


def _made_by_tools(members: Members) -> dict[PurePosixPath, str]:
    """Return the folders that a snapshot would leave out, with the reason for each."""
    found = {}
    for path in members:
        if ".cache" in path.parts:
            found[PurePosixPath(*path.parts[: path.parts.index(".cache") + 1])] = "a cache"
        for mark, why in FOLDER_MARKS.items():
            if f"/{path}".endswith(f"/{mark}") and len(path.parts) <= MAX_DEPTH:
                found.setdefault(path.parents[mark.count("/")], why)
    # The bot's own folder may have the mark, and must not be left out for it.
    files = [str(path) for path, member in members.items() if member.kind != "folder"]
    top = PurePosixPath(posixpath.commonpath(files) if files else "")
    if found.pop(top, None) and top / "bin/python" in members:
        found |= {top / part: "part of a virtual environment" for part in VENV_PARTS}
    return found


def _leave_out(members: Members, folders: Mapping[PurePosixPath, str]) -> list[str]:
    if not folders:
        return []
    notes = {}
    for path in list(members):
        outermost_first = (*reversed(path.parents[-MAX_DEPTH:]), path)
        if folder := next((outer for outer in outermost_first if outer in folders), None):
            notes[folder] = left_out(folder.name, folders[folder])
            del members[path]
    return list(notes.values())


def _count(members: Members, unpacked: Unpacked) -> None:
    files = {str(path): member for path, member in members.items() if member.kind != "folder"}
    sizes = {name: member.size for name, member in files.items()}
    for name, member in files.items():
        if member.kind == "copy" and (original := members.get(PurePosixPath(member.target()))):
            sizes[name] += original.size
    size = sum(sizes.values())
    check_size(sizes, unpacked.files + len(files), unpacked.size + size)
    packed = {name: member.packed for name, member in files.items()}
    if sum(packed.values()) > unpacked.most_packed:
        raise TooBig(_TOO_LARGE + advice_on_bulk(packed))
    unpacked.files += len(files)
    unpacked.size += size


def _refuse_clashes(members: Members) -> None:
    folders: set[PurePosixPath] = set()
    for path, member in members.items():
        name = os.fsencode(path)
        longest = max(map(len, name.split(b"/")))
        if len(path.parts) > MAX_DEPTH or longest > 255 or len(name) > 700:
            shown = shorten(member.name, 80)
            raise InputError(f"the archive holds `{shown}`, whose path is too long or too deep.")
        if any(system.file_name(part) != part for part in path.parts):
            shown = shorten(member.name, 80)
            raise InputError(f"the archive holds `{shown}`, which can't be a file's name here.")
        if member.problem and member.kind != "folder":
            raise InputError(member.problem)
        folders.update(path.parents, [path] if member.kind == "folder" else [])
        if len(folders) > MAX_FILES:
            raise InputError(f"the archive holds over {MAX_FILES:,} folders, which is the limit.")
    # This also keeps anything from being written through a link.
    if clashes := [path for path in folders & members.keys() if members[path].kind != "folder"]:
        raise InputError(f"the archive holds `{min(clashes)}` as both a file and a folder.")


def _link_targets(members: Members, notes: list[str]) -> dict[PurePosixPath, str]:
    """Return the target of each link that stays inside the bot. A target has `..` only at its
    start, so it leads where it seems to."""
    targets = {}
    for path, member in members.items():
        if member.kind == "link":
            target = posixpath.normpath(path.parent / member.target())
            if posixpath.isabs(target) or target.split("/")[0] == "..":
                notes.append(outside_link(path))
            else:
                targets[path] = posixpath.relpath(f"/{target}", "/" / path.parent)
    return targets


def _write(members: Members, links: Mapping[PurePosixPath, str], folder: Path) -> list[str]:
    notes = []
    written = set()
    for name, member in members.items():
        path = folder / name
        (path if member.kind == "folder" else path.parent).mkdir(parents=True, exist_ok=True)
        if member.kind != "folder" and path.exists():  # on a disk that ignores letter case
            raise InputError(f"the archive holds `{name}` twice, but for letter case.")
        if member.kind == "file":
            _write_file(member, path)
            written.add(name)
        elif member.kind == "copy" and PurePosixPath(member.target()) in written:
            shutil.copy(folder / member.target(), path)
        elif member.kind in ("copy", "other"):
            notes.append(left_out(name, "it is not an ordinary file"))
    for name, target in links.items():
        # Where letter case is ignored, an earlier link may stand for this one's folder.
        if (folder / name).parent.resolve() != folder.resolve() / name.parent:
            raise InputError(f"the archive holds `{name}` inside a link.")
        system.symlink(folder / name, target)
    return notes


def _write_file(member: Member, path: Path) -> None:
    with member.open() as source, path.open("wb") as target:
        head = source.read(4)
        target.write(head)
        shutil.copyfileobj(source, target)
    is_program = head.startswith((b"#!", b"\x7fELF"))
    runs = is_program if member.mode is None else member.mode & 0o100
    path.chmod(0o755 if runs else 0o644)
