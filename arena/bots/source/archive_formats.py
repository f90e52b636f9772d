"""Zips and tars, read as one kind of list. Nothing that an archive says is trusted."""

import gzip
import io
import stat
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import IO, Any, Literal, NamedTuple, cast

from arena.bots.source.files import MAX_BYTES, MAX_FILES, TooBig
from arena.errors import InputError

# These are higher than a bot's limits, since an archive may hold a whole class, or things that will
# be left out, such as a virtual environment.
MAX_MEMBERS = 20 * MAX_FILES
MAX_TOTAL_BYTES = 4 * MAX_BYTES
# Both libraries read an index or a header whole, however long the archive says that it is.
_MAX_READ = 150 * MAX_MEMBERS
_MAX_TAR_HEADER = 2**20
_MAX_LINK_BYTES = 1000

_UTF8_NAME = 0x800
_COMPRESSIONS = {b"\x1f\x8b": "gzip", b"BZh": "bz2", b"\xfd7zXZ": "lzma"}
_DAMAGE: tuple[type[Exception], ...] = (
    zipfile.BadZipFile, tarfile.TarError, gzip.BadGzipFile, zlib.error, struct.error, EOFError,
    ValueError, NotImplementedError, OverflowError, RecursionError, OSError,
)  # fmt: skip
with suppress(ImportError):  # Python may be built without it
    _DAMAGE += (import_module("lzma").LZMAError,)


class Member(NamedTuple):
    """A file, folder or link in an archive.

    A `copy` is a tar's hard link. `mode` is None in a zip made on Windows. `packed` is its
    compressed size in a zip. `target` returns what a link or a copy names.
    """

    name: str
    kind: Literal["file", "folder", "link", "copy", "other"]
    size: int
    mode: int | None
    open: Callable[[], IO[bytes]]
    target: Callable[[], str]
    packed: int = 0
    problem: str | None = None


@contextmanager
def open_archive(path: Path) -> Iterator[list[Member]]:
    """Yield the members of a zip or a tar, which are quickest to read in the order given.

    The kind of archive is told by its content. Raises `InputError` if it is damaged.
    """
    kind = "zip" if path.name.lower().endswith(".zip") else "tar"
    try:
        with path.open("rb") as file, ExitStack() as stack:
            if stream := _tar_stream(file, stack):
                kind = "tar"
                yield _tar_members(stream, stack)
            else:
                yield _zip_members(file, stack)
    except _DAMAGE as error:
        # A real I/O error, since bz2's error for damage has no errno.
        if isinstance(error, OSError) and error.errno:
            raise
        verb = "Zip" if kind == "zip" else "Pack"
        raise InputError(
            f"it is not a {kind} that can be read ({error}). {verb} it again."
        ) from None


def looks_like_archive(path: Path) -> bool:
    with path.open("rb") as file, suppress(zipfile.BadZipFile):
        return _is_tar(file.read(512)) or zipfile.is_zipfile(file)
    return True  # a damaged zip, which `open_archive` explains


class _ShortReads:
    def __init__(self, file: IO[bytes], most: int) -> None:
        self._file, self._most = file, most

    def read(self, size: int = -1) -> bytes:
        if size > self._most:
            raise TooBig(f"it lists over {MAX_FILES:,} files, or its index is damaged.")
        return self._file.read(size if size >= 0 else self._most)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)


def _check_total(members: int, size: int) -> None:
    if members > MAX_MEMBERS:
        raise TooBig(f"it has over {MAX_FILES:,} files, which is the limit.")
    if size > MAX_TOTAL_BYTES:
        raise TooBig(f"its files come to over {MAX_BYTES // 10**6} MB, which is the limit.")


def _zip_members(file: IO[bytes], stack: ExitStack) -> list[Member]:
    archive = stack.enter_context(zipfile.ZipFile(cast(IO[bytes], _ShortReads(file, _MAX_READ))))
    _check_total(len(archive.infolist()), 0)

    def target(info: zipfile.ZipInfo) -> str:
        with archive.open(info) as link:
            return link.read(_MAX_LINK_BYTES).decode()

    members, content = [], archive.open
    for info in archive.infolist():
        name, mode = _zip_name(info), info.external_attr >> 16
        is_link = stat.S_ISLNK(mode)
        members.append(
            Member(
                name,
                "link" if is_link else "folder" if name.endswith("/") else "file",
                info.file_size,
                mode if info.create_system == 3 and mode & 0o044 else None,
                partial(content, info),
                partial(target, info) if is_link else str,
                info.compress_size,
                _zip_problem(info),
            )
        )
    return members


def _zip_name(info: zipfile.ZipInfo) -> str:
    name = info.filename.replace("\\", "/")
    if info.flag_bits & _UTF8_NAME or name.isascii():
        return name
    try:  # macOS and Info-ZIP write UTF-8 names without saying so
        return name.encode("cp437").decode()
    except UnicodeError:
        return name


def _zip_problem(info: zipfile.ZipInfo) -> str | None:
    if info.flag_bits & 1:
        return "the zip has a password. Zip it again without one."
    # The other methods inflate a whole block at once, which could be gigabytes.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return "the zip uses an unusual compression. Zip it again with deflate."
    if info.header_offset < 0:
        return "it is not a zip that can be read (its index is damaged). Zip it again."
    return None


def _is_tar(head: bytes) -> bool:
    return head.startswith(tuple(_COMPRESSIONS)) or (
        head[257:262] == b"ustar" and head[:2] != b"PK"
    )


def _tar_stream(file: IO[bytes], stack: ExitStack) -> IO[bytes] | None:
    head = file.read(512)
    file.seek(0)
    for magic, module in _COMPRESSIONS.items():
        if head.startswith(magic):
            try:
                stream: IO[bytes] = stack.enter_context(import_module(module).open(file))
            except ImportError:
                raise InputError(
                    f"this Python was built without {module}, which it needs to read this tar. "
                    "Use a zip or a .tar.gz."
                ) from None
            return stream
    return file if _is_tar(head) else None


def _tar_members(stream: IO[bytes], stack: ExitStack) -> list[Member]:
    guarded = cast(IO[bytes], _ShortReads(stream, _MAX_TAR_HEADER))
    archive = stack.enter_context(tarfile.TarFile(fileobj=guarded, encoding="utf-8"))

    def content(info: tarfile.TarInfo) -> IO[bytes]:
        return archive.extractfile(info) or io.BytesIO()

    members: list[Member] = []
    headers = 0
    for info in archive:
        headers += info.offset_data - info.offset  # they are all kept in memory
        _check_total(max(len(members), headers // 2048), info.offset_data + info.size)
        if info.size < 0:
            raise tarfile.ReadError("a size is negative")
        members.append(
            Member(
                info.name, _tar_kind(info), info.size, info.mode, partial(content, info),
                partial(str, info.linkname),
            )
        )  # fmt: skip
    # tarfile takes a damaged header for the end, and a checksum is read only after the end.
    stream.seek(archive.offset)
    if stream.read(_MAX_TAR_HEADER).strip(b"\0"):
        raise tarfile.ReadError("a header is damaged")
    return members


def _tar_kind(info: tarfile.TarInfo) -> Literal["file", "folder", "link", "copy", "other"]:
    if info.issym() or info.islnk():
        return "link" if info.issym() else "copy"
    return "file" if info.isreg() else "folder" if info.isdir() else "other"
