"""A virtual environment that a bot's command names.

An environment can't be moved, so a bot that travels takes a stand-in instead: its packages'
versions, and the files that no index has.
"""

import csv
import hashlib
import os
import re
from pathlib import Path

from arena.bots.source import fingerprint
from arena.bots.source.files import Files, bot_files
from arena.bots.source.names import is_clutter
from arena.system import system

STAND_IN = "arena-venv"

_PYTHON = re.compile(r"(?i)(.+)[/\\](?:bin|Scripts)[/\\]python[\d.]*(?:\.exe)?")
# Every environment has these, and no bot needs them to play.
_INSTALLERS = ("pip", "setuptools", "wheel")


def names_a_venv(word: str) -> bool:
    found = _PYTHON.fullmatch(word)
    return bool(found and (not os.path.isabs(word) or "env" in found[1].lower()))


def venv_of(python: Path) -> Path | None:
    return python.parent.parent if (python.parent.parent / "pyvenv.cfg").is_file() else None


def digest_of(venv: Path) -> str:
    pins, loose = _contents(venv, carry_all=False)
    return hashlib.sha256(f"{pins}{fingerprint.of_files(loose)}".encode()).hexdigest()


def editable_folders(venv: Path, project: Path) -> list[str]:
    """Return the project's folders that `pip install -e .` or `uv sync` put on the venv's path."""
    project = project.resolve()
    files = sorted(filter(Path.is_file, venv.glob(f"{system.venv_packages}/*.pth")))
    lines = (os.fsdecode(line) for file in files for line in file.read_bytes().splitlines())
    folders = (
        Path(line).resolve() for line in lines if os.path.isabs(line) and os.path.isdir(line)
    )
    return [
        folder.relative_to(project).as_posix()
        for folder in folders
        if folder.is_relative_to(project)
    ]


def stand_in(venv: Path, project: Path, scratch: Path, carry_all: bool = False) -> Files:
    pins, loose = _contents(venv, carry_all)
    listed = scratch / "requirements.txt"
    listed.write_bytes("".join(f"{pin}\n" for pin in pins).encode())
    paths = {f"{STAND_IN}/site-packages/{name}": path for name, path in loose.items()}
    taken = {name.partition("/")[0] for name in loose}
    links = {
        f"{STAND_IN}/site-packages/{path.name}": path.relative_to(project).as_posix()
        for folder in editable_folders(venv, project)
        for path in (project / folder).iterdir()
        if path.name.removesuffix(".py").isidentifier() and path.name not in taken
    }
    return Files(paths | {f"{STAND_IN}/requirements.txt": listed}, links)


def _contents(venv: Path, carry_all: bool) -> tuple[list[str], dict[str, Path]]:
    pins = []
    loose: dict[str, Path] = {}
    for site in venv.glob(system.venv_packages):
        owned = set()
        for record in sorted(site.glob("*-*.dist-info/RECORD")):
            name, _, version = record.parent.stem.partition("-")
            if name not in _INSTALLERS:
                if carry_all or record.with_name("direct_url.json").exists():
                    continue
                pins.append(f"{name}=={version}")
            with record.open(encoding="utf-8", errors="replace", newline="") as lines:
                owned |= {row[0].split("/")[0] for row in csv.reader(lines) if row}
            owned.add(record.parent.name)
        for path in sorted(site.iterdir()):
            if not (path.name in owned or is_clutter(path.name) or path.is_symlink()):
                folder = f"{path.name}/" if path.is_dir() else ""
                loose |= {folder + name: file for name, file in bot_files(path).paths.items()}
    return pins, loose
