"""Python packages, by pip: wheels only, from the indexes that this machine's pip is set to use."""

import hashlib
import json
import re
import subprocess
import zipfile
from collections.abc import Container, Iterator, Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from arena.bots import toolchains
from arena.bots.packages.needs import (
    CannotFetch,
    Installed,
    InstallerFailed,
    Needs,
    TooLarge,
    require_same,
    tool,
)
from arena.bots.packages.pip_log import HTTP_STATUS, PipLog
from arena.errors import HostError
from arena.system import system
from arena.text import listing, shorten

# Runs pip's commands, and saves the class and text of the exception that `--debug` lets out.
# pip has no option to refuse a dependency on a URL, or to skip one, so it is done as each is read.
# pip may start only the keyring that has an index's password, and musl's loader, which tells it
# what wheels fit.
_RUN_PIP = """
import json, os, sys
def refuse(event, arguments):
    if event == "subprocess.Popen":
        if not os.path.basename(str(arguments[1][0])).startswith(("keyring", "ld-musl-")):
            raise PermissionError("fetching runs no code")
sys.addaudithook(refuse)
sys.path.insert(0, sys.argv[1])
from pip._internal.cli.main import main
from pip._internal.req.req_install import InstallRequirement
from pip._vendor.packaging.markers import Marker
from pip._vendor.packaging.utils import canonicalize_name
class DependsOnURL(Exception): pass
def vet(self, *arguments, init=InstallRequirement.__init__, **options):
    init(self, *arguments, **options)
    if self.req and canonicalize_name(self.req.name) in left_out:
        self.markers = Marker("python_version < '0'")
    elif self.req and self.req.url and isinstance(self.comes_from, InstallRequirement):
        raise DependsOnURL(self.comes_from.name)
InstallRequirement.__init__ = vet
commands, left_out = json.load(open("../job"))
try:
    for command in commands:
        if main(command) and command[0] != "index":  # which fails when it finds no wheel
            sys.exit(1)
except Exception as error:
    with open("../failure", "w") as file:
        json.dump([type(error).__name__, str(error)], file)
"""
# The packages go after the standard library, which old backports would break, and before the
# interpreter's own, which stay within reach.
_SITE_HOOK = """\
import os, site, sys

before = list(sys.path)
site.addsitedir(os.path.join(os.path.dirname(os.path.dirname(__file__)), "site-packages"))
own = [each for each in before if each.endswith(("site-packages", "dist-packages"))]
own = [each for each in own if before.index(each) > before.index(os.path.dirname(__file__))]
sys.path[:] = [each for each in sys.path if each not in own] + own
"""
_DESCRIBE = (
    "import platform, sys, sysconfig; print(platform.python_version(), sys.implementation.name, "
    "platform.python_implementation(), sysconfig.get_config_var('SOABI'), sysconfig.get_platform())"
)
_SETTINGS = {"PIP_REQUIRE_VIRTUALENV": "0", "PIP_REQUIRE_HASHES": "0", "PIP_USER": "0"}
_OPTIONS = ("--debug", "--log=../log", "--no-input", "--disable-pip-version-check", "--retries=2",
            "--only-binary=:all:")  # fmt: skip
# pip's exceptions for packages that can't be installed, besides DistributionNotFound.
_BOTS_OWN = ("UnsupportedPythonVersion", "UnsupportedWheel", "ResolutionTooDeepError")


class Wanted(Struct, frozen=True, order=True, array_like=True):
    """A requirement in its parts, each already checked. `hashes` are SHA-256."""

    name: str
    extras: tuple[str, ...] = ()
    versions: str = ""
    hashes: tuple[str, ...] = ()

    def __str__(self) -> str:
        return self.name + (f"[{','.join(self.extras)}]" if self.extras else "") + self.versions


class PipNeeds(Needs, frozen=True, kw_only=True, tag="pip"):
    """The Python packages that a bot needs.

    `pins` fix the versions of whatever is fetched, as a lock file does. `forbidden` names the
    packages that the bot lists but is not allowed. They are fetched only if a wanted package
    depends on them.
    """

    python: str = toolchains.ARENA_PYTHON
    wanted: tuple[Wanted, ...] = ()
    pins: tuple[Wanted, ...] = ()
    forbidden: tuple[str, ...] = ()

    def names(self) -> list[str]:
        return sorted({package.name for package in self.wanted})

    def only(self, allowed: Container[str]) -> Self:
        others = [
            replace(package, extras=()) for package in self.wanted if package.name not in allowed
        ]
        wanted = tuple(package for package in self.wanted if package.name in allowed)
        forbidden = tuple(package.name for package in others)
        return replace(self, wanted=wanted, pins=(*self.pins, *others), forbidden=forbidden)

    def tools(self) -> list[Path]:
        return [tool(self.python)]

    def identity(self) -> object:
        version, *rest = describe(tool(self.python))
        return ["pip", version.split(".")[:2], rest, self.wanted, self.pins, self.forbidden]

    def variables(self, place: Path) -> dict[str, str]:
        return {"PYTHONPATH": str(place / "hook")}

    def install(self, folder: Path, scratch: Path, most_mb: int) -> Installed:
        _link_pip(scratch / "library", tool(self.python))
        wheels = scratch / "work/wheels"
        wheels.mkdir(parents=True)
        left_out = self._download(scratch, most_mb)
        versions = dict(self._vetted(sorted(wheels.iterdir()), most_mb))
        if self.chosen:
            require_same(self.chosen.versions, versions)
        target = folder / "site-packages"
        target.mkdir()
        if versions:
            command = ["install", "--no-index", "--no-deps", f"--target={target}"]
            self._pip([[*command, *map(str, wheels.iterdir())]], scratch, most_mb)
        (folder / "hook").mkdir()
        (folder / "hook/sitecustomize.py").write_text(_SITE_HOOK)
        return Installed(versions, "", left_out=left_out)

    def _download(self, scratch: Path, most_mb: int) -> list[str]:
        """Download the wheels, and return the names that were left out."""

        def download(wanted: Sequence[object], left_out: list[str]) -> list[str]:
            if wanted:
                command = ["download", "--constraint=../pins", "--dest=wheels", *map(str, wanted)]
                self._pip([command], scratch, most_mb, left_out)
            return left_out

        def for_other_systems(names: Sequence[str]) -> list[str]:
            if not names:
                return []
            log = self._pip([["index", "versions", name] for name in names], scratch, most_mb)
            terms = [package for package in self.wanted + self.pins if package.versions]
            asked = {n: ",".join(term.versions for term in terms if term.name == n) for n in names}
            return sorted(name for name in asked if log.is_for_other_systems(name, asked[name]))

        (scratch / "pins").write_text("".join(f"{pin}\n" for pin in self.pins), "utf-8")
        if self.chosen:
            exact = [f"{name}=={version}" for name, version in self.chosen.versions.items()]
            return download(exact, self.chosen.left_out)
        left_out = for_other_systems(self.forbidden)
        try:
            return download(self.wanted, left_out)
        except CannotFetch as error:
            if isinstance(error, TooLarge) or not (more := for_other_systems(self.names())):
                raise
        return download(self.wanted, sorted([*left_out, *more]))

    def _pip(
        self, commands: list[list[str]], scratch: Path, most_mb: int, left_out: Sequence[str] = ()
    ) -> PipLog:
        """Run the commands in one process, and return their log."""
        job = [[*command, *_OPTIONS] for command in commands]
        (scratch / "job").write_text(json.dumps([job, left_out]))
        (scratch / "log").write_text("")
        (scratch / "failure").write_text('["", ""]')
        argv = [tool(self.python), "-I", "-c", _RUN_PIP, scratch / "library"]
        env = _SETTINGS | {"TMPDIR": str(scratch / "work")}
        # pip holds each wheel twice for a moment, and then unpacks it and compiles it.
        copies = 4 if commands[0][0] == "install" else 2
        problem, _ = self.run_installer(argv, scratch / "work", env, most_mb, copies)
        if problem:
            raise InstallerFailed("pip", f"it {problem}")
        log = PipLog(scratch / "log")
        kind, text = json.loads((scratch / "failure").read_text())
        if cause := log.index_failure(is_missing=kind == "DistributionNotFound"):
            raise InstallerFailed("pip", cause)
        if kind == "DependsOnURL":
            raise self.refusal(f"{text} depends on a package by its URL, and only an index is used")
        if kind in _BOTS_OWN:
            raise self.refusal("pip can't use what the index has", text.splitlines())
        if kind == "DistributionNotFound":
            raise self._not_found(text, log)
        if kind:
            status = re.search(HTTP_STATUS, text)
            raise InstallerFailed("pip", f"HTTP {status[1]}" if status else kind)
        return log

    def _not_found(self, text: str, log: PipLog) -> CannotFetch:
        python = describe(tool(self.python))[0].rpartition(".")[0]
        lacks = f"this machine's package index has no wheel of that for Python {python}"
        if missing := re.search(r"No matching distribution found for (([\w.-]+)\S*)", text):
            return CannotFetch(f"it needs {missing[1]}, and {lacks}. {log.advice(missing[2])}")
        said = log.matches(r"(Cannot install .*|.* depends on .*|The user requested .*)")
        # pip calls it a conflict too when a locked version is not to be had.
        if locked := sorted(set(log.matches(r"The user requested \(constraint\) (\S+)"))):
            cause = f"it is locked to {shorten(listing(locked))}. Either {lacks}, or the lock is"
            return self.refusal(f"{cause} out of date", said)
        return self.refusal("the versions conflict", said)

    def _vetted(self, wheels: list[Path], most_mb: int) -> Iterator[tuple[str, str]]:
        """Check each wheel's hash and size before it is unpacked. Yield its name and version."""
        from packaging.utils import parse_wheel_filename

        size = 0
        for wheel in wheels:
            name, version, *_ = parse_wheel_filename(wheel.name)
            with wheel.open("rb") as file:
                digest = hashlib.file_digest(file, "sha256").hexdigest()
            hashes = {
                h
                for package in self.wanted + self.pins
                if package.name == name
                for h in package.hashes
            }
            if hashes and digest not in hashes:
                raise CannotFetch(f"{name} {version} does not have the hash that its lock gives.")
            with zipfile.ZipFile(wheel) as opened:
                size += sum(member.file_size for member in opened.infolist())
                if size > most_mb * 10**6:
                    raise TooLarge(self.summary(), most_mb)
            yield name, str(version)


def _link_pip(library: Path, python: Path) -> None:
    """Put the arena's pip alone in a folder, from which the bot's Python can import it."""
    from importlib.metadata import metadata

    from packaging.specifiers import SpecifierSet

    if not ((spec := find_spec("pip")) and spec.origin):
        raise HostError("Fetching packages needs pip. Install spades-arena again.")
    version = describe(python)[0].rstrip("+")
    if not SpecifierSet(metadata("pip")["Requires-Python"]).contains(version, prereleases=True):
        raise CannotFetch(f"{python.name} is too old a Python to fetch packages for.")
    library.mkdir()
    system.link_or_copy(library / "pip", Path(spec.origin).parent)


@cache
def describe(python: Path) -> list[str]:
    """Return a Python's version, its implementation's two names, its ABI and its platform."""
    answer = subprocess.run([python, "-I", "-S", "-c", _DESCRIBE], capture_output=True, text=True)
    if answer.returncode == 2:  # the status for an unknown option, as -I is to Python 2
        raise CannotFetch(f"{python.name} is too old a Python to fetch packages for.")
    if answer.returncode:
        raise HostError(f"Packages could not be fetched, because {python.name} does not start.")
    return answer.stdout.split()
