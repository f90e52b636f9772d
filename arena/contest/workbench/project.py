"""A draft's files: a zip that never changes, with edits over it.

So a file that was not edited keeps its bytes and its mode, whatever it is.
"""

import hashlib
import os
import re
import shutil
import stat
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from arena.bots.languages import SOURCE_ENDINGS
from arena.bots.source.files import Files
from arena.bots.source.names import is_clutter
from arena.contest.uploads import Refusal
from arena.errors import HostError
from arena.text import one_line, shorten
from arena.userfiles.encoding import decode

# The page gets every text at once, and each save stores every edit again.
MAX_FILE_BYTES, MAX_TEXT_BYTES, MAX_TEXTS = 200_000, 1_000_000, 100
_NEW_NAME = re.compile(r"([\w.+@-][\w .+@-]{0,59}/){0,9}[\w.+@-][\w .+@-]{0,59}")
_MAX_NAME_BYTES = 200

# A file's new text, or None if it has been deleted.
Edits = dict[str, str | None]


class Project:
    def __init__(self, base: zipfile.ZipFile, edits: Edits) -> None:
        self.edits = dict(edits)
        self._base = base
        self._members = {
            member.filename: member for member in base.infolist() if not member.is_dir()
        }

    @property
    def names(self) -> list[str]:
        names = {*self._members, *self.edits}
        return sorted(name for name in names if self.edits.get(name, "") is not None)

    def texts(self) -> dict[str, str]:
        """Return the files to show. If there are too many, code near the top comes first."""
        texts = {name: text for name, text in self.edits.items() if text is not None}
        room = MAX_TEXT_BYTES
        rest = self._members.keys() - self.edits.keys()
        for name in sorted(rest, key=lambda name: (name.count("/"), not _is_code(name), name)):
            size = self._members[name].file_size
            if len(texts) < MAX_TEXTS and size <= room and (text := self._text(name)) is not None:
                texts[name], room = text, room - size
        return dict(sorted(texts.items()))

    def _text(self, name: str) -> str | None:
        member = self._members.get(name)
        if not member or member.file_size > MAX_FILE_BYTES or _is_link(member):
            return None
        return text_of(name, self._base.read(member))

    def edit(self, changes: Edits) -> None:
        """Make the changes, or raise `Refusal`. A file that is as it began is no longer an edit."""
        if len(changes) > 2 * MAX_TEXTS:
            raise _too_many()
        new = [n for n, text in changes.items() if text is not None and n not in self._members]
        for name, text in changes.items():
            if text is not None and len(text.encode()) > MAX_FILE_BYTES:
                limit = f"{MAX_FILE_BYTES // 1000} kB, which is the limit for a file in the editor"
                raise Refusal("too_large", f"{shorten(name, 80)} is over {limit}.")
            is_as_it_was = name not in self._members if text is None else text == self._text(name)
            if is_as_it_was:
                self.edits.pop(name, None)
            else:
                self.edits[name] = text
        texts = [text.encode() for text in self.edits.values() if text is not None]
        if len(texts) > MAX_TEXTS or sum(map(len, texts)) > MAX_TEXT_BYTES:
            raise _too_many()
        for name in new:
            self._refuse_if_unfit(name)

    def _refuse_if_unfit(self, name: str) -> None:
        parts, shown = name.split("/"), one_line(shorten(name, 80))
        is_plain = _NEW_NAME.fullmatch(name) and len(name.encode()) <= _MAX_NAME_BYTES
        if not is_plain or any(not part.strip(".") or is_clutter(part) for part in parts):
            raise Refusal(
                "wrong", f"`{shown}` can't be a file's name. Try one like `helpers/cards.py`."
            )
        path = PurePosixPath(name.casefold())
        for other in self.names:
            theirs = PurePosixPath(other.casefold())
            if other != name and (path.is_relative_to(theirs) or theirs.is_relative_to(path)):
                raise Refusal("wrong", f"`{shown}` can't be used beside `{other}`.")

    def digest(self) -> str:
        """Return what `digest_of` gives for these files, once they have been unpacked."""
        sums = {name: member.CRC for name, member in self._members.items() if not _is_link(member)}
        sums |= {name: zlib.crc32((text or "").encode()) for name, text in self.edits.items()}
        return _digest({name: sums[name] for name in self.names if name in sums})

    def write(self, target: Path, folder: str) -> None:
        """Write the whole project as a zip, with its files in `folder`."""
        with zipfile.ZipFile(target, "w") as archive:
            empty_folders = [path for path in self._base.namelist() if path.endswith("/")]
            for name in (*self.names, *empty_folders):
                member = zipfile.ZipInfo(f"{folder}/{name}" if folder else name)
                member.compress_type = zipfile.ZIP_DEFLATED
                text, old = self.edits.get(name), self._base.NameToInfo.get(name)
                is_new = not old or (text is not None and _is_link(old))
                mode = stat.S_IFREG | (0o755 if (text or "").startswith("#!") else 0o644)
                member.external_attr = old.external_attr if old and not is_new else mode << 16
                if text is not None:
                    archive.writestr(member, text)
                else:
                    with self._base.open(name) as source, archive.open(member, "w") as to:
                        shutil.copyfileobj(source, to)


@contextmanager
def open_project(base: Path, edits: Edits) -> Iterator[Project]:
    try:
        with zipfile.ZipFile(base) as archive:
            yield Project(archive, edits)
    except (zipfile.BadZipFile, zlib.error) as error:
        raise HostError(f"{base} is damaged: {error}. It held a draft's files.") from None


def text_of(name: str, data: bytes) -> str | None:
    """Return a file's text, with "\\n" for every line end, or None if it is not text."""
    if b"\0" in data:
        return None
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        if not _is_code(name):
            return None
        text = decode(data)
    return re.sub("\r\n?", "\n", text)


def digest_of(files: Files) -> str:
    """Return a digest of a bot's files, which tells whether a draft differs from an upload."""
    sums = {}
    for name in files.paths.keys() - files.links.keys():
        sums[name] = 0
        with files.paths[name].open("rb") as file:
            while chunk := file.read(2**20):
                sums[name] = zlib.crc32(chunk, sums[name])
    return _digest(sums)


def _digest(sums: Mapping[str, int]) -> str:
    """Return a digest of files from their CRCs, which a zip lists, so that none need be read."""
    wrapper = os.path.commonpath([os.path.dirname(name) for name in sums]) if sums else ""
    listed = sorted((name.removeprefix(wrapper).lstrip("/"), crc) for name, crc in sums.items())
    return hashlib.sha256(ascii(listed).encode()).hexdigest()


def _is_code(name: str) -> bool:
    return name.lower().endswith(SOURCE_ENDINGS)


def _is_link(member: zipfile.ZipInfo) -> bool:
    return stat.S_ISLNK(member.external_attr >> 16)


def _too_many() -> Refusal:
    limit = f"{MAX_TEXTS} new or changed files, and {MAX_TEXT_BYTES // 10**6} MB of their text"
    return Refusal("too_large", f"A draft may have {limit}. Enter it, and start from that upload.")
