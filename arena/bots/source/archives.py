"""Zips. Every member is checked before anything is written."""

import lzma
import shutil
import stat
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import IO

from arena.bots.source.files import (
    MAX_DEPTH,
    MAX_FILES,
    check_size,
    is_clutter,
    is_document,
    is_executable,
)
from arena.errors import InputError
from arena.text import shorten

MAX_ZIP_BYTES = 100_000_000

_DAMAGE = (
    zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, ValueError, NotImplementedError,
    OverflowError,
)  # fmt: skip
_MEMBER_SIGNATURE = b"PK\x01\x02"
_UTF8_NAME = 0x800

Members = dict[PurePosixPath, zipfile.ZipInfo]


def unpack(archive: Path, folder: Path) -> None:
    """Write the zip's files into `folder`, less one folder that wraps them all."""
    if archive.stat().st_size > MAX_ZIP_BYTES:
        raise InputError(f"the zip is over {MAX_ZIP_BYTES // 10**6} MB, which is the limit.")
    try:
        with archive.open("rb") as file:
            _refuse_huge_index(file)
            with zipfile.ZipFile(file) as opened:
                if not (members := _members(opened)):
                    raise InputError("the zip holds no files.")
                for path, member in _unwrapped(members).items():
                    _write(opened, member, folder / path)
    except _DAMAGE as error:
        raise InputError(f"it is not a zip that can be read ({error}). Zip it again.") from None


def unpack_own(packed: IO[bytes], folder: Path) -> None:
    """The reverse of `pack`."""
    with zipfile.ZipFile(packed) as opened:
        for path, member in _members(opened).items():
            _write(opened, member, folder / path)


def pack(files: Mapping[str, Path], out: IO[bytes]) -> None:
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, path in sorted(files.items()):
            member = zipfile.ZipInfo(name)
            member.compress_type = zipfile.ZIP_DEFLATED
            member.external_attr = (stat.S_IFREG | (0o755 if is_executable(path) else 0o644)) << 16
            with path.open("rb") as source, archive.open(member, "w") as target:
                shutil.copyfileobj(source, target)


def _refuse_huge_index(file: IO[bytes]) -> None:
    """zipfile reads the whole index into memory, which for a million empty files is slow.
    Folders and macOS's shadow files are in the index too, hence the allowance."""
    members = sum(block.count(_MEMBER_SIGNATURE) for block in iter(lambda: file.read(2**20), b""))
    check_size(members // 4, 0)


def _members(archive: zipfile.ZipFile) -> Members:
    members: Members = {}
    size = 0
    for member in archive.infolist():
        name = _name(member)
        path = PurePosixPath(name)
        shown = shorten(name, 80)
        if path.is_absolute() or ".." in path.parts or name[1:3] == ":/":
            raise InputError(f"the zip holds `{shown}`, which leads outside the bot's folder.")
        if stat.S_ISLNK(member.external_attr >> 16):
            raise InputError(f"the zip holds a link, `{shown}`. Put a copy in its place.")
        if name.endswith("/") or not path.parts or any(map(is_clutter, path.parts)):
            continue
        if member.flag_bits & 1:
            raise InputError("the zip has a password. Zip it again without one.")
        # The other methods inflate a whole block at once, which could be gigabytes.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError("the zip uses an unusual compression. Zip it again with deflate.")
        if member.header_offset < 0:
            raise zipfile.BadZipFile("its index is damaged")
        longest = max(len(part.encode()) for part in path.parts)
        if len(path.parts) > MAX_DEPTH or longest > 255 or len(name.encode()) > 700:
            raise InputError(f"the zip holds `{shown}`, whose path is too long or too deep.")
        if path in members:
            raise InputError(f"the zip holds `{shown}` twice.")
        members[path] = member
        size += member.file_size
        check_size(len(members), size)

    folders: set[PurePosixPath] = set()
    for path in members:
        folders.update(path.parents)
        if len(folders) > MAX_FILES:
            raise InputError(f"the zip holds over {MAX_FILES:,} folders, which is the limit.")
    if clashes := folders & members.keys():
        raise InputError(f"the zip holds `{min(clashes)}` as both a file and a folder.")
    return members


def _name(member: zipfile.ZipInfo) -> str:
    name = member.filename.replace("\\", "/")
    if member.flag_bits & _UTF8_NAME:
        return name
    try:  # macOS and Info-ZIP write UTF-8 names without saying so
        return name.encode("cp437").decode()
    except UnicodeError:
        return name


def _unwrapped(members: Members) -> Members:
    """Goes down into the one folder that matters, past any README or report beside it."""
    while True:
        files = [path for path in members if not is_document(path)] or list(members)
        if len({path.parts[0] for path in files}) > 1 or len(files[0].parts) == 1:
            return members
        top = files[0].parts[0]
        members = {p.relative_to(top): each for p, each in members.items() if p.parts[0] == top}


def _write(archive: zipfile.ZipFile, member: zipfile.ZipInfo, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with archive.open(member) as source, path.open("wb") as target:
        head = source.read(4)
        target.write(head)
        shutil.copyfileobj(source, target)
    # Zips made on Windows have no run bits.
    no_modes = member.create_system != 3 or not member.external_attr >> 16 & 0o044
    runs = member.external_attr >> 16 & 0o100 or (no_modes and head.startswith((b"#!", b"\x7fELF")))
    path.chmod(0o755 if runs else 0o644)
