"""Looking at a file that SQLite may be using.

When a process closes any descriptor of a file, it loses all its POSIX locks on that file, and
another process can then corrupt it. SQLite knows which files its connections have locked, and puts
its own closes off. So what may be a database is opened only by SQLite, or in another process.
"""

import errno
import hashlib
import os
import re
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

_HEADER_BYTES = 100
_PRINT_DIGEST = (
    "import hashlib, sys; print(hashlib.file_digest(open(sys.argv[1], 'rb'), 'sha256').hexdigest())"
)


class Header(NamedTuple):
    application_id: int
    user_version: int


def uri_of(path: Path) -> str:
    """Return a file's URI for SQLite, which accepts no host, so a share's host goes in the path."""
    return re.sub("^file://(?!/)", "file:////", path.absolute().as_uri())


def header_of(path: Path) -> Header | None:
    """Return a database's header, or None for any other file. It never waits or writes.

    Raises OSError if the file can't be read, and sqlite3.Error if SQLite can't tell."""
    status = path.stat()
    if not os.access(path, os.R_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
    if not stat.S_ISREG(status.st_mode) or status.st_size < _HEADER_BYTES:
        return None
    uri = f"{uri_of(path)}?mode=ro&immutable=1"
    try:
        with closing(sqlite3.connect(uri, uri=True)) as db:
            # Otherwise SQLite refuses a file that is shorter than its header says, as one is in
            # mid-commit.
            db.execute("PRAGMA writable_schema = ON")
            return Header(*(db.execute(f"PRAGMA {key}").fetchone()[0] for key in Header._fields))
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorname != "SQLITE_NOTADB":
            raise
    return None


def may_be_database(path: Path) -> bool:
    """Return whether a file may be a database, which only SQLite may open in this process.

    Raises OSError if it can't be read.
    """
    with suppress(sqlite3.Error):
        return header_of(path) is not None
    return True


def sha256_of(path: Path) -> bytes:
    """Return the digest of a file, which may be a database. Raises OSError."""
    if not may_be_database(path):
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").digest()
    command = [sys.executable, "-I", "-S", "-c", _PRINT_DIGEST, str(path)]
    done = subprocess.run(command, capture_output=True)
    if done.returncode:
        raise OSError(errno.EIO, os.strerror(errno.EIO), str(path))
    return bytes.fromhex(done.stdout.decode())
