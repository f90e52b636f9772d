"""Reading what a Python project requires, from its manifests and lock files."""

import ast
import configparser
import json
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from msgspec.structs import replace
from packaging.markers import Marker
from packaging.requirements import Requirement
from packaging.version import Version

from arena.bots.packages.needs import plain_name
from arena.bots.packages.pip import PipNeeds, Wanted
from arena.errors import InputError
from arena.text import listing, shorten
from arena.userfiles.documents import read_toml
from arena.userfiles.encoding import read_text

_MAX_CHARACTERS = 10_000_000
# More than a `pip freeze` of all Anaconda.
_MAX_REQUIREMENTS = 2000
_LOCKS = ("uv.lock", "poetry.lock", "pdm.lock", "pylock.toml")
_SELF = re.compile(r"(?:(?:-e|--editable)[ =]*)?(?:\./?|file:\.)(?:\[.*\])?")
_INCLUDE = re.compile(r"(-r|-c|--requirement|--constraint)[ =]*(.+)")
_HASH = re.compile(r"\s*--hash[ =](\w+):(\w+)")
_FILE = re.compile(r"(?i).*\.(whl|zip|tar\.\w+|tgz)")
# Ubuntu's `pip freeze` lists this, and no index has it.
_NO_SUCH_PACKAGE = "pkg-resources"


def python_needs(folder: Path, root: Path, python: str, notes: list[str]) -> PipNeeds | None:
    """Those of the project in `folder`. Its files may include any others within `root`."""
    reader = _Reader(folder, root, notes)
    problem = ""
    try:
        reader.read()
    except InputError as error:
        problem = str(error).replace(f"{root}/", "")
    except (TypeError, AttributeError, KeyError, ValueError, RecursionError, configparser.Error):
        problem = f"its {reader.file} is not in the form that its tools write."
    if len(reader.wanted) + len(reader.pins) > _MAX_REQUIREMENTS:
        problem = f"it lists over {_MAX_REQUIREMENTS:,} packages, which is the limit."
    if not (reader.wanted or problem):
        return None
    wanted, pins = tuple(reader.wanted), tuple(reader.pins)
    return PipNeeds(python=python, wanted=wanted, pins=pins, problem=problem)


class _Reader:
    def __init__(self, folder: Path, root: Path, notes: list[str]) -> None:
        self.wanted: list[Wanted] = []
        self.pins: list[Wanted] = []
        self.file = ""
        self._folder, self._root, self._notes = folder, root, notes
        self._seen: set[Path] = set()

    def read(self) -> None:
        readers = {
            "requirements.txt": self._requirements,
            "pyproject.toml": self._pyproject,
            "setup.cfg": self._setup_cfg,
            "setup.py": self._setup_py,
            "pipfile": self._pipfile,
            "pipfile.lock": self._pipfile_lock,
            **dict.fromkeys(_LOCKS, self._lock),
        }
        files = {path.name.lower(): path for path in self._folder.iterdir() if path.is_file()}
        for name, reader in readers.items():
            if name in files and (self.wanted or "lock" not in name):
                self.file = files[name].name
                reader(files[name])

    def _refuse(self, line: str) -> InputError:
        return InputError(
            f"its {self.file} has `{shorten(line, 100)}`. Packages come only from this machine's "
            "index, by name: write the name and a version, or copy the package into the bot."
        )

    def _parse(self, line: str, hashes: tuple[str, ...] = ()) -> Wanted:
        try:
            found = Requirement(line)
        except ValueError:
            if re.search(r"[/\\]|^[-.]", line):
                raise self._refuse(line) from None
            raise InputError(
                f"its {self.file} has `{shorten(line, 100)}`, which is not a requirement such as "
                "numpy or numpy==2.1.0."
            ) from None
        if found.url or _FILE.fullmatch(found.name) or "===" in str(found.specifier):
            raise self._refuse(line)
        extras = tuple(sorted(map(plain_name, found.extras)))
        marker = str(found.marker or "")
        return Wanted(plain_name(found.name), extras, str(found.specifier), marker, hashes)

    def _want(self, lines: list[str]) -> None:
        if not isinstance(lines, list):
            raise TypeError
        self.wanted += [self._parse(line.strip()) for line in lines if line.strip()]

    def _requirements(self, path: Path, are_pins: bool = False) -> None:
        if (path := path.resolve()) in self._seen:
            return
        self._seen.add(path)
        ignored = []
        for text in read_text(path, _MAX_CHARACTERS).replace("\\\n", " ").split("\n"):
            self.file = path.name
            line = re.sub(r"(^|\s)#.*", "", text.replace("\u00a0", " ")).strip(" \t\ufeff\x1a")
            if not line or _SELF.fullmatch(line):
                continue
            if include := _INCLUDE.fullmatch(line):
                other = (path.parent / include[2].strip("\"'").replace("\\", "/")).resolve()
                if not (other.is_relative_to(self._root.resolve()) and other.is_file()):
                    raise InputError(
                        f"its {path.name} has `{shorten(line)}`, but it has no such file."
                    )
                self._requirements(other, are_pins or include[1] in ("-c", "--constraint"))
            elif line.startswith("-") and not line.startswith(("-e", "--editable")):
                ignored.append(re.split("[ =]", line)[0] if line[:2] == "--" else line[:2])
            else:
                hashes = tuple(
                    sorted(h.lower() for kind, h in _HASH.findall(line) if kind == "sha256")
                )
                found = self._parse(_HASH.sub("", line), hashes)
                if are_pins:
                    self.pins.append(replace(found, extras=()))
                elif found.name != _NO_SUCH_PACKAGE:
                    self.wanted.append(found)
        if ignored:
            options = shorten(listing(dict.fromkeys(ignored)))
            self._notes.append(
                f"{options} in {path.name} is ignored: this machine's settings apply."
            )

    def _pyproject(self, path: Path) -> None:
        document = read_toml(path)
        project, tools = document.get("project", {}), document.get("tool", {})
        self._want(project.get("dependencies", []))
        dynamic = tools.get("setuptools", {}).get("dynamic", {}).get("dependencies", {})
        files = dynamic.get("file", [])
        for name in [files] if isinstance(files, str) else files:
            if (other := (path.parent / name).resolve()).is_relative_to(self._root.resolve()):
                self._requirements(other)
        self.file = path.name
        for name, source in tools.get("uv", {}).get("sources", {}).items():
            is_wanted = any(each.name == plain_name(name) for each in self.wanted)
            for each in source if isinstance(source, list) else [source]:
                if is_wanted and "index" not in each:
                    raise self._refuse(f"{name} = {json.dumps(each)}")
        self._want(list(self._table(tools.get("poetry", {}).get("dependencies", {}))))

    def _table(self, table: dict[str, Any]) -> Iterator[str]:
        """Poetry's or Pipenv's, as requirements."""
        for name, value in table.items():
            for each in value if isinstance(value, list) else [value]:
                terms = {"version": each} if isinstance(each, str) else each
                if name == "python" or terms.get("optional") or terms.get("path") == ".":
                    continue
                if terms.keys() & {"git", "url", "path", "file"}:
                    raise self._refuse(f"{name} = {json.dumps(each)}")
                pythons = _specifiers(terms.get("python", "*"))
                markers = [re.sub(r"(\W+)(.*)", r'python_full_version \1 "\2"', p) for p in pythons]
                markers += [f"({terms['markers']})"] if "markers" in terms else []
                versions = ",".join(_specifiers(terms.get("version", "*")))
                marker = f"; {' and '.join(markers)}" if markers else ""
                yield f"{name}[{','.join(terms.get('extras', []))}]{versions}{marker}"

    def _pipfile(self, path: Path) -> None:
        self._want(list(self._table(read_toml(path).get("packages", {}))))

    def _pipfile_lock(self, path: Path) -> None:
        for name, package in json.loads(read_text(path, _MAX_CHARACTERS))["default"].items():
            if version := package.get("version", "").removeprefix("=="):
                self._pin(name, version, "", package.get("hashes", []))

    def _setup_cfg(self, path: Path) -> None:
        settings = configparser.ConfigParser(interpolation=None, inline_comment_prefixes="#")
        settings.read_string(read_text(path, _MAX_CHARACTERS))
        if not (lines := settings.get("options", "install_requires", fallback="")).startswith(
            "file:"
        ):
            self._want(lines.split("\n"))

    def _setup_py(self, path: Path) -> None:
        """It is never run, so only a list that is written out can be read."""
        lists = []
        with (
            suppress(SyntaxError, ValueError, MemoryError),
            warnings.catch_warnings(action="ignore"),
        ):
            for node in ast.walk(ast.parse(path.read_bytes()[:100_000])):
                if isinstance(node, ast.keyword) and node.arg == "install_requires":
                    lists.append(list(ast.literal_eval(node.value)))
        for lines in lists:
            self._want(lines)

    def _lock(self, path: Path) -> None:
        document = read_toml(path, _MAX_CHARACTERS)
        packages = [
            p for p in document.get("package", document.get("packages", [])) if "version" in p
        ]
        names = [package["name"] for package in packages]
        for package in packages:
            # One that is locked at several versions says which is for which Python.
            markers = package.get("resolution-markers") or package.get(
                "markers", package.get("marker")
            )
            markers = list(markers.values()) if isinstance(markers, dict) else markers
            marker = (
                " or ".join(f"({m})" for m in markers) if isinstance(markers, list) else markers
            )
            files = package.get("wheels", package.get("files", []))
            hashes = [
                f.get("hash") or f"sha256:{f.get('hashes', {}).get('sha256', '')}" for f in files
            ]
            if names.count(package["name"]) == 1:
                self._pin(package["name"], package["version"], "", hashes)
            elif marker:
                self._pin(package["name"], package["version"], marker, hashes)

    def _pin(self, name: str, version: str, marker: str, hashes: list[str]) -> None:
        digests = tuple(sorted(h[7:] for h in hashes if re.fullmatch(r"sha256:\w+", h)))
        found = self._parse(f"{plain_name(name)}=={Version(version)}", digests)
        self.pins.append(replace(found, marker=str(Marker(marker)) if marker else ""))


def _specifiers(constraint: str) -> list[str]:
    """Poetry's `^1.2`, `~1.2` and bare `1.2`, as pip spells them."""
    found = []
    if "|" in constraint:  # pip has no "or", and the lock file will choose
        return []
    for sign, version in re.findall(r"([\^~<>=!]*)\s*(\d[\w.*+!-]*)", constraint):
        if sign in ("^", "~"):
            parts = list(Version(version).release)
            moved = min(1, len(parts) - 1)
            if sign == "^":
                moved = next((n for n, part in enumerate(parts) if part), len(parts) - 1)
            limit = ".".join(map(str, [*parts[:moved], parts[moved] + 1]))
            found += [f">={version}", f"<{limit}"]
        else:
            found.append(f"{'==' if sign in ('', '=') else sign}{version}")
    return found
