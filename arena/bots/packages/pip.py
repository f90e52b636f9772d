"""Python packages, by pip: wheels only, from the indexes that this machine's pip is set to use."""

import hashlib
import re
import subprocess
import zipfile
from collections.abc import Container, Iterator
from email.parser import BytesHeaderParser
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from arena.bots import toolchains
from arena.bots.packages.needs import (
    NO_CODE,
    OVERFULL,
    CannotFetch,
    Installed,
    Needs,
    TooLarge,
    failure,
    plain_name,
    run_installer,
    unreachable,
)
from arena.errors import HostError
from arena.text import listing, shorten

# pip builds a dependency that a wheel names by its URL, even with --only-binary. It can't without
# starting a program, so it may start only the keyring that has an index's password, and musl's
# loader, which tells it what wheels fit.
_RUN_PIP = f"""
import os, runpy, sys
def refuse(event, arguments):
    if event == "subprocess.Popen":
        if not os.path.basename(str(arguments[1][0])).startswith(("keyring", "ld-musl-")):
            raise PermissionError("{NO_CODE}")
sys.addaudithook(refuse)
sys.path.insert(0, sys.argv.pop(1))
runpy.run_module("pip", run_name="__main__", alter_sys=True)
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
    "sysconfig.get_config_var('SOABI'), sysconfig.get_platform())"
)
_SETTINGS = {"PIP_REQUIRE_VIRTUALENV": "0", "PIP_REQUIRE_HASHES": "0", "PIP_USER": "0"}
_QUIET = ("--no-input", "--disable-pip-version-check", "--no-color", "--progress-bar=off")


class Wanted(Struct, frozen=True, order=True, array_like=True):
    """A requirement in its parts, each already checked. `hashes` are SHA-256."""

    name: str
    extras: tuple[str, ...] = ()
    versions: str = ""
    marker: str = ""
    hashes: tuple[str, ...] = ()


class PipNeeds(Needs, frozen=True, kw_only=True, tag="pip"):
    """`pins` fix the versions of whatever comes, as a lock file does."""

    python: str = toolchains.ARENA_PYTHON
    wanted: tuple[Wanted, ...] = ()
    pins: tuple[Wanted, ...] = ()

    def names(self) -> list[str]:
        return sorted({each.name for each in self.here(self.wanted)})

    def only(self, allowed: Container[str]) -> Self:
        others = (replace(each, extras=()) for each in self.wanted if each.name not in allowed)
        wanted = tuple(each for each in self.wanted if each.name in allowed)
        return replace(self, wanted=wanted, pins=(*self.pins, *others))

    def fixed(self, installed: Installed) -> Self:
        pins = (Wanted(name, (), f"=={version}") for name, version in installed.versions.items())
        return replace(self, pins=(*self.pins, *pins))

    def tools(self) -> list[Path]:
        return [toolchains.behind_shim(toolchains.require_tool(self.python))]

    def identity(self) -> object:
        version, *rest = _describe(self.tools()[0])
        return ["pip", version.split(".")[:2], rest, self.here(self.wanted), self.here(self.pins)]

    def variables(self, place: Path) -> dict[str, str]:
        return {"PYTHONPATH": str(place / "hook")}

    def here(self, requirements: tuple[Wanted, ...]) -> list[Wanted]:
        """Those that are for this interpreter and system."""
        return sorted(
            {replace(each, marker="") for each in requirements if self._holds(each.marker)}
        )

    def _holds(self, marker: str) -> bool:
        if not marker:
            return True
        from packaging.markers import Marker

        version = _describe(self.tools()[0])[0]
        facts = {"python_full_version": version, "python_version": version.rpartition(".")[0]}
        try:
            return Marker(marker).evaluate(facts)
        except (ValueError, KeyError):
            return False

    def install(self, folder: Path, scratch: Path, most_mb: int) -> Installed:
        wanted, pins = self.here(self.wanted), self.here(self.pins)
        (wheels := scratch / "wheels").mkdir()
        (scratch / "pins").write_text("".join(f"{each.name}{each.versions}\n" for each in pins))
        asked = [
            each.name + f"[{','.join(each.extras)}]" * bool(each.extras) + each.versions
            for each in wanted
        ]
        options = ["--only-binary=:all:", "--retries=2", "-c", "pins", "--dest", wheels]
        if asked:  # pip holds each wheel twice for a moment
            self._pip(["download", *options, "--", *asked], scratch, 2 * most_mb, most_mb)
        versions = dict(self._vetted(sorted(wheels.iterdir()), [*wanted, *pins], most_mb))
        (target := folder / "site-packages").mkdir()
        if versions:
            options = ["--no-index", "--no-deps", "--no-warn-script-location", "--target", target]
            self._pip(["install", *options, *wheels.iterdir()], scratch, 4 * most_mb, most_mb)
        (folder / "hook").mkdir()
        (folder / "hook/sitecustomize.py").write_text(_SITE_HOOK)
        return Installed(versions, "")

    def _pip(self, words: list[object], scratch: Path, stop_mb: int, most_mb: int) -> None:
        if not (library := scratch / "library").exists():
            if not ((spec := find_spec("pip")) and spec.origin):
                raise HostError("Fetching packages needs pip. Install spades-arena again.")
            library.mkdir()
            (library / "pip").symlink_to(Path(spec.origin).parent)
        argv = [self.tools()[0], "-I", "-c", _RUN_PIP, library, words[0], *_QUIET, *words[1:]]
        env = _SETTINGS | {"TMPDIR": str(scratch)}
        problem, log = run_installer(argv, scratch, env, scratch, stop_mb)
        if problem == OVERFULL:
            raise TooLarge(self.summary(), most_mb)
        if problem:
            raise self._explained(problem, log)

    def _explained(self, problem: str, log: str) -> CannotFetch:
        if "No space left on device" in log:
            raise HostError(f"The disk is full, so {self.summary()} could not be fetched.")
        if NO_CODE in log:
            return _by_address(f"one of {self.summary()}")
        if re.search("connection broken|Could not fetch URL", log):
            return unreachable(self.summary())
        version = _describe(self.tools()[0])[0].rpartition(".")[0]
        if missing := re.search(r"No matching distribution found for (\S+)", log):
            others = re.search(r"from versions: (?!none)(.*)\)", log)
            advice = "Check the spelling. A package that comes only as source can't be used."
            if others:
                advice = f"It has {', '.join(others[1].split(', ')[-4:])}."
            return CannotFetch(
                f"it needs {missing[1]}, and this machine's package index has no wheel of that "
                f"for Python {version}. {advice}"
            )
        said = re.findall(r"(?m)^(?:ERROR.*|\w*Error.*|    .*(?:requested|depends on).*)", log)
        # pip calls it a conflict too when a locked version is not to be had.
        if locked := sorted(set(re.findall(r"requested \(constraint\) (\S+)", log))):
            cause = (
                f"it is locked to {shorten(listing(locked))}. Either this machine's package index "
                f"has no wheel of that for Python {version}, or the lock is out of date"
            )
            return failure(self.summary(), cause, said)
        return failure(self.summary(), f"pip {problem}", said)

    def _vetted(
        self, wheels: list[Path], requirements: list[Wanted], most_mb: int
    ) -> Iterator[tuple[str, str]]:
        """The name and version of each, which is not yet unpacked."""
        size = 0
        came = {plain_name(wheel.name.split("-")[0]) for wheel in wheels}
        for wheel in wheels:
            if wheel.suffix != ".whl":
                raise _by_address(f"one of {self.summary()}")
            name, version = plain_name(wheel.name.split("-")[0]), wheel.name.split("-")[1]
            with wheel.open("rb") as file:
                digest = hashlib.file_digest(file, "sha256").hexdigest()
            hashes = {h for each in requirements if each.name == name for h in each.hashes}
            if hashes and digest not in hashes:
                raise CannotFetch(f"{name} {version} does not have the hash that its lock gives.")
            with zipfile.ZipFile(wheel) as opened:
                if (size := size + sum(f.file_size for f in opened.infolist())) > most_mb * 10**6:
                    raise TooLarge(self.summary(), most_mb)
                if came.intersection(_named_by_url(opened)):
                    raise _by_address(name)
            yield name, version


def _named_by_url(wheel: zipfile.ZipFile) -> Iterator[str]:
    for name in wheel.namelist():
        if re.fullmatch(r"[^/]+\.dist-info/METADATA", name):
            headers = BytesHeaderParser().parsebytes(wheel.read(name))
            for each in headers.get_all("Requires-Dist", []):
                if found := re.match(r"\s*([\w.-]+)[^;]*@", str(each)):
                    yield plain_name(found[1])


def _by_address(what: str) -> CannotFetch:
    return CannotFetch(f"{what} depends on a package by its URL, and only an index is used.")


@cache
def _describe(python: Path) -> list[str]:
    """Its version, and then what else decides the wheels that fit it."""
    answer = subprocess.run([python, "-I", "-S", "-c", _DESCRIBE], capture_output=True, text=True)
    if answer.returncode:
        raise CannotFetch(f"{python.name} is too old a Python to fetch packages for.")
    return answer.stdout.split()
