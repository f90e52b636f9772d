"""Reading what a Python project requires, from its manifests and lock files."""

import ast
import configparser
import json
import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from msgspec.structs import replace
from packaging.markers import Marker, default_environment
from packaging.pylock import Pylock, PylockValidationError
from packaging.requirements import Requirement
from packaging.version import Version

from arena.bots.packages.needs import CannotFetch, plain_name, tool
from arena.bots.packages.pip import PipNeeds, Wanted, describe
from arena.errors import InputError
from arena.text import listing, shorten
from arena.userfiles.documents import read_toml
from arena.userfiles.encoding import read_text

_MAX_BYTES = 10_000_000
# More than a `pip freeze` of all Anaconda.
_MAX_REQUIREMENTS = 2000
_MALFORMED = (TypeError, AttributeError, LookupError, ValueError, RecursionError,
              configparser.Error, PylockValidationError)  # fmt: skip
_SELF = re.compile(r"""(?:(?:-e|--editable)[ =]*)?["']?(?:file:)?\./?(?:\[(.*)\])?["']?""")
_INCLUDE = re.compile(r"(-r|-c|--requirement|--constraint)[ =]*(.+)")
_HASH = re.compile(r"\s--hash[ =](\w+:\w+)")
_FILE = re.compile(r"(?i).*\.(whl|zip|tar\.\w+|tgz)")
# Ubuntu's `pip freeze` lists this, and no index has it.
_NO_SUCH_PACKAGE = "pkg-resources"


def python_needs(folder: Path, root: Path, python: str, notes: list[str]) -> PipNeeds | None:
    """Return what the project in `folder` needs on this machine, or None if it needs nothing.

    Its files may include any others within `root`. Raises `InputError` if they can't be honoured.
    """
    reader = _Reader(folder, root, python, notes)
    try:
        reader.read()
    except _MALFORMED:
        raise CannotFetch(f"its {reader.file} is not in the form that its tools write.") from None
    wanted, pins = tuple(sorted(reader.wanted)), tuple(sorted(reader.pins))
    return PipNeeds(python=python, wanted=wanted, pins=pins) if wanted else None


class _Reader:
    def __init__(self, folder: Path, root: Path, python: str, notes: list[str]) -> None:
        self.wanted: set[Wanted] = set()
        self.pins: set[Wanted] = set()
        self.file = ""
        self._root, self._python, self._notes = root, python, notes
        self._files = {path.name.lower(): path for path in folder.iterdir() if path.is_file()}
        self._seen: set[tuple[Path, bool]] = set()
        self._own_name = ""
        # The project's own extras: the ones that it asks for, and how to read each that it has.
        self._extras: set[str] = set()
        self._extra_readers: dict[str, list[Callable[[], None]]] = defaultdict(list)
        self._elsewhere: dict[str, str] = {}  # what uv would take from a path or a URL
        self._has_list = False
        self._computed_by = ""  # a manifest that has to be run to list its packages

    def read(self) -> None:
        # Notepad adds a second ending to a name, and Windows hides it.
        if "requirements.txt" not in self._files and "requirements.txt.txt" in self._files:
            self._files["requirements.txt"] = self._files["requirements.txt.txt"]
            self._notes.append("requirements.txt.txt is read as requirements.txt.")
        self._read({
            "requirements.txt": self._requirements, "pyproject.toml": self._pyproject,
            "setup.cfg": self._setup_cfg, "setup.py": self._setup_py, "pipfile": self._pipfile,
        })  # fmt: skip
        done: set[str] = set()
        while extra := min(self._extras - done, default=""):
            if extra not in self._extra_readers:
                raise InputError(
                    f"it asks for its own extra `{shorten(extra)}`, but has no such list."
                )
            done.add(extra)
            self.file = f"extra `{shorten(extra)}`"
            for reader in self._extra_readers[extra]:
                reader()
        if self._computed_by and not self._has_list:
            raise InputError(
                f"its {self._computed_by} does not give its packages as a plain list, and is never "
                "run. List them in requirements.txt, which may be empty if there are none."
            )
        for name in sorted(self._elsewhere.keys() & {package.name for package in self.wanted}):
            self.file = "pyproject.toml"
            raise self._refuse(self._elsewhere[name])
        if self.wanted:
            locks = dict.fromkeys(("uv.lock", "poetry.lock", "pdm.lock"), self._lock)
            self._read(locks | {"pylock.toml": self._pylock, "pipfile.lock": self._pipfile_lock})

    def _read(self, readers: dict[str, Any]) -> None:
        for name, reader in readers.items():
            if path := self._files.get(name):
                self.file = path.name
                reader(path)

    def _refuse(self, line: str) -> InputError:
        return InputError(
            f"its {self.file} has `{shorten(line, 100)}`. Packages come only from this machine's "
            "index, by name: write the name and a version, or copy the package into the bot."
        )

    def _holds(self, marker: object, groups: Iterable[str] = ()) -> bool:
        """Return whether a marker is true of the bot's Python on this machine."""
        if not marker:
            return True
        version, name, implementation, *_ = describe(tool(self._python))
        facts: dict[str, Any] = {
            "python_full_version": version, "python_version": version.rpartition(".")[0],
            "implementation_name": name, "platform_python_implementation": implementation,
            "extras": self._extras, "dependency_groups": set(groups),
        }  # fmt: skip
        try:
            parsed = Marker(str(marker))
            return any(parsed.evaluate(facts | {"extra": extra}) for extra in self._extras or [""])
        except (ValueError, KeyError):
            raise InputError(
                f"its {self.file} has the marker `{shorten(str(marker), 100)}`, which can't be "
                "evaluated. A marker looks like this: sys_platform == 'linux'"
            ) from None

    def _add(self, line: str, hashes: Iterable[str] = (), is_pin: bool = False) -> None:
        try:
            found = Requirement(line)
        except ValueError:
            if re.search(r"[/\\]|^[-.]", line):
                raise self._refuse(line) from None
            raise InputError(
                f"its {self.file} has `{shorten(line, 100)}`, which is not a requirement such as "
                "numpy or numpy==2.1.0."
            ) from None
        self._has_list |= not is_pin
        name, extras = plain_name(found.name), tuple(sorted(map(plain_name, found.extras)))
        if not self._holds(found.marker) or name == _NO_SUCH_PACKAGE:
            return
        if found.url or _FILE.fullmatch(found.name) or "===" in str(found.specifier):
            raise self._refuse(line)
        digests = tuple(sorted(h[7:].lower() for h in hashes if re.fullmatch(r"sha256:\w+", h)))
        wanted = Wanted(name, extras, str(found.specifier), digests)
        if is_pin:
            self.pins.add(replace(wanted, extras=()))
        elif name == self._own_name:
            self._extras.update(extras)
        else:
            self.wanted.add(wanted)
        if len(self.wanted) + len(self.pins) > _MAX_REQUIREMENTS:
            raise InputError(f"it lists over {_MAX_REQUIREMENTS:,} packages, which is the limit.")

    def _want(self, lines: list[str]) -> None:
        if not isinstance(lines, list | tuple):
            raise TypeError
        for line in lines:
            if line := re.sub(r"(^|\s)#.*", "", line).strip():
                self._add(line)

    def _define(self, extras: dict[str, Any], reader: Callable[[Any], None]) -> None:
        for name, value in extras.items():
            self._extra_readers[plain_name(name)].append(partial(reader, value))

    def _include(self, holder: Path, names: str | list[str], are_pins: bool = False) -> None:
        for name in [names] if isinstance(names, str) else names:
            path = (holder.parent / name.strip(" \n\"'").replace("\\", "/")).resolve()
            if not (path.is_relative_to(self._root.resolve()) and path.is_file()):
                raise InputError(
                    f"its {holder.name} names {shorten(name)}, but it has no such file."
                )
            self._requirements(path, are_pins)
        self.file = holder.name

    def _requirements(self, path: Path, are_pins: bool = False) -> None:
        """Read a file in pip's format. A backslash joins two lines, unless it ends a comment."""
        key = (path.resolve(), are_pins)
        if key in self._seen:
            return
        self._seen.add(key)
        self.file, ignored = path.name, []
        text = re.sub("[\u00a0\ufeff\x1a]", " ", _text(path))
        text = re.sub(r"(?m)(^|[ \t])#.*", "", text).replace("\\\n", "")
        self._has_list |= not (text.strip() or are_pins)  # an empty file says that there are none
        for line in filter(None, map(str.strip, text.split("\n"))):
            if itself := _SELF.fullmatch(line):
                self._extras.update(map(plain_name, re.findall(r"[\w.-]+", itself[1] or "")))
            elif include := _INCLUDE.fullmatch(line):
                self._include(path, include[2], are_pins or include[1] in ("-c", "--constraint"))
            elif line.startswith("-") and not line.startswith(("-e", "--editable")):
                ignored.append(re.split("[ =]", line)[0] if line[:2] == "--" else line[:2])
            else:
                self._add(_HASH.sub("", line).strip(), _HASH.findall(line), are_pins)
        if ignored:
            options = shorten(listing(dict.fromkeys(ignored)))
            self._notes.append(
                f"{options} in {path.name} is ignored: this machine's settings apply."
            )

    def _pyproject(self, path: Path) -> None:
        document = _toml(path)
        project, tools = document.get("project", {}), document.get("tool", {})
        dynamic, poetry = tools.get("setuptools", {}).get("dynamic", {}), tools.get("poetry", {})
        self._include(path, dynamic.get("dependencies", {}).get("file", []))
        self._define(
            dynamic.get("optional-dependencies", {}), lambda t: self._include(path, t["file"])
        )
        self._own_name = plain_name(project.get("name", ""))
        self._want(project.get("dependencies", []))
        self._define(project.get("optional-dependencies", {}), self._want)
        table = poetry.get("dependencies", {})
        self._table(table)
        self._define(poetry.get("extras", {}), partial(self._table, table))
        self._has_list |= "dependencies" in project or "dependencies" in poetry
        if "dependencies" in project.get("dynamic", []) and "setup.py" not in self._files:
            self._computed_by = path.name
        for name, source in tools.get("uv", {}).get("sources", {}).items():
            for option in source if isinstance(source, list) else [source]:
                if "index" not in option and self._holds(option.get("marker")):
                    self._elsewhere[plain_name(name)] = f"{name} = {json.dumps(option)}"

    def _table(self, table: dict[str, Any], optional: Iterable[str] = ()) -> None:
        """Read Poetry's table, with the `optional` packages of an extra. Pipenv's has the same
        form, except that any marker's variable may be a key."""
        optional = set(map(plain_name, optional))
        for name, value in table.items():
            for option in value if isinstance(value, list) else [value]:
                terms = {"version": option} if isinstance(option, str) else dict(option)
                if name == "python" or (terms.get("optional") and plain_name(name) not in optional):
                    continue
                markers = [f"{key} {terms[key]}" for key in default_environment() if key in terms]
                if not all(map(self._holds, [terms.pop("markers", ""), *markers])):
                    continue
                if terms.get("path", terms.get("file")) in (".", "./"):
                    self._extras.update(map(plain_name, terms.get("extras", [])))
                elif terms.keys() & {"git", "hg", "svn", "bzr", "url", "path", "file"}:
                    raise self._refuse(f"{name} = {json.dumps(option)}")
                else:
                    self._add(_as_requirement(name, terms, "poetry.lock" in self._files))

    def _pipfile(self, path: Path) -> None:
        self._table(_toml(path).get("packages", {}))

    def _setup_cfg(self, path: Path) -> None:
        def want(value: str) -> None:
            if value.strip().startswith("file:"):
                self._include(path, value.strip().removeprefix("file:").split(","))
            else:
                self._want(value.split("\n"))

        settings = configparser.ConfigParser(interpolation=None, inline_comment_prefixes="#")
        settings.read_string(_text(path))
        want(settings.get("options", "install_requires", fallback=""))
        if settings.has_section("options.extras_require"):
            self._define(dict(settings["options.extras_require"]), want)

    def _setup_py(self, path: Path) -> None:
        """Read the lists that are written out, since the file is never run."""

        def want(lines: Any) -> None:
            self._want(lines.split("\n") if isinstance(lines, str) else lines)

        source, given = _text(path), {}
        try:
            with warnings.catch_warnings(action="ignore"):
                nodes = ast.walk(ast.parse(source[:100_000]))  # a tree takes much memory
            calls = [node for node in nodes if isinstance(node, ast.Call)]
            given = {keyword.arg: keyword.value for call in calls for keyword in call.keywords}
            setups = [call for call in calls if ast.unparse(call.func).endswith("setup")]
            if "install_requires" in given:
                want(ast.literal_eval(given["install_requires"]))
            elif any(keyword.arg is None for call in setups for keyword in call.keywords):
                self._computed_by = path.name  # by `setup(**arguments)`
        except (SyntaxError, ValueError, MemoryError):
            if "install_requires" in source:
                self._computed_by = path.name
        with suppress(KeyError, ValueError):  # an extra that is asked for is then reported
            self._define(ast.literal_eval(given["extras_require"]), want)

    def _pin(self, name: str, version: str, hashes: Iterable[str]) -> None:
        self._add(f"{plain_name(name)}=={Version(version)}", hashes, is_pin=True)

    def _pipfile_lock(self, path: Path) -> None:
        for name, package in json.loads(_text(path))["default"].items():
            if package.get("version", "*") != "*":  # a package for another system has no version
                self._pin(name, package["version"].removeprefix("=="), package.get("hashes", []))

    def _pylock(self, path: Path) -> None:
        lock = Pylock.from_dict(_toml(path))
        for package in lock.packages:
            if package.version and self._holds(package.marker, lock.default_groups or ()):
                hashes = [f"sha256:{w.hashes.get('sha256', '')}" for w in package.wheels or ()]
                self._pin(package.name, str(package.version), hashes)

    def _lock(self, path: Path) -> None:
        """Read uv's, Poetry's or PDM's lock, which differ only in the names of some keys."""
        packages = [p for p in _toml(path).get("package", []) if "version" in p]
        versions = Counter(name for name, _ in {(p["name"], p["version"]) for p in packages})
        for package in packages:
            # A package that is locked at several versions says which version is for which Python.
            found = package.get("resolution-markers") or package.get(
                "markers", package.get("marker")
            )
            found = found.get("main") if isinstance(found, dict) else found
            markers = found if isinstance(found, list) else [found] if found else []
            if versions[package["name"]] == 1 or any(map(self._holds, markers)):
                files = package.get("wheels", package.get("files", []))
                self._pin(package["name"], package["version"], [f.get("hash", "") for f in files])


def _text(path: Path) -> str:
    return read_text(path, _MAX_BYTES, called=f"its {path.name}")


def _toml(path: Path) -> dict[str, Any]:
    return read_toml(path, _MAX_BYTES, called=f"its {path.name}")


def _as_requirement(name: str, terms: dict[str, Any], is_locked: bool) -> str:
    """Return one requirement from Poetry's table, spelt as pip spells it."""
    from poetry.core.factory import Factory  # slow to import

    dependency = Factory.create_dependency(name, terms)
    if "||" in dependency.base_pep_508_name:
        # pip has no "or". The lock chooses, or else the newest range does, as in Poetry.
        newest = dependency.constraint.flatten()[-1]
        dependency = dependency.with_constraint("*" if is_locked else newest)
    return dependency.to_pep_508()
