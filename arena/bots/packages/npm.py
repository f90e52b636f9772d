"""JavaScript packages, by npm: no install scripts, and only the registry that this machine's npm
is set to use."""

import json
import os
import platform
import re
import subprocess
import sys
from collections.abc import Container, Iterator
from functools import cache
from pathlib import Path
from typing import Any, Self

from msgspec import field
from msgspec.structs import replace

from arena.bots import toolchains
from arena.bots.cache import remove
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
from arena.bots.packages.npm_manifests import DEPENDING, clean_lock, real_name
from arena.errors import HostError, InputError, blaming_the_host

MODULES = "node_modules"

# An older npm prepares a dependency from git even with --ignore-scripts, so it may start nothing.
_GUARD = f"""
require("child_process").ChildProcess.prototype.spawn = () => {{ throw Error("{NO_CODE}"); }};
"""
# As variables, since an older npm would refuse flags that it does not know. Nor can it keep a
# package's dependencies to the registry, so the lock that it makes is read before it installs.
_SETTINGS = {
    f"npm_config_{key}": value
    for key, value in {
        "ignore_scripts": "true", "allow_git": "none", "allow_remote": "none",
        "allow_file": "none", "allow_directory": "none", "audit": "false", "fund": "false",
        "update_notifier": "false", "progress": "false", "color": "false", "global": "false",
        "package_lock": "true", "engine_strict": "false", "fetch_retries": "1",
        "fetch_retry_mintimeout": "500", "fetch_retry_maxtimeout": "2000", "loglevel": "error",
        "omit_lockfile_registry_resolved": "false",
    }.items()
}  # fmt: skip
_OFFLINE = re.compile(
    r"code (ENOTFOUND|ECONN\w+|EAI_AGAIN|E\w*TIME\w*OUT|E\w+UNREACH|ENOTCACHED|E5\d\d)"
)


class NpmNeeds(Needs, frozen=True, kw_only=True, tag="npm"):
    """Each gives versions by name. `for_build` and `optional` are left out where they are not
    allowed. `lock` is a package-lock.json that names no address."""

    # A TypeScript bot can't be built without these.
    always_allowed = ("typescript", "esbuild", "@types/node")

    wanted: dict[str, str] = field(default_factory=dict)
    for_build: dict[str, str] = field(default_factory=dict)
    optional: dict[str, str] = field(default_factory=dict)
    overrides: dict[str, Any] = field(default_factory=dict)
    lock: str = ""

    def names(self) -> list[str]:
        return sorted({real_name(*each) for each in self.wanted.items()})

    def summary(self) -> str:
        if not self.wanted and (others := self.for_build | self.optional):
            return replace(self, wanted=others).summary()
        return super().summary()

    def only(self, allowed: Container[str]) -> Self:
        def kept(packages: dict[str, str]) -> dict[str, str]:
            return {n: v for n, v in packages.items() if plain_name(real_name(n, v)) in allowed}

        wanted, for_build, optional = map(kept, (self.wanted, self.for_build, self.optional))
        return replace(self, wanted=wanted, for_build=for_build, optional=optional)

    def fixed(self, installed: Installed) -> Self:
        return replace(self, lock=installed.exact)

    def tools(self) -> list[Path]:
        return [toolchains.behind_shim(toolchains.require_tool("node"))]

    def identity(self) -> object:
        machine = [_major_version(self.tools()[0]), sys.platform, platform.machine()]
        return ["npm", machine, json.dumps(self._manifest(), sort_keys=True), self.lock]

    def variables(self, place: Path) -> dict[str, str]:
        return {"PATH": str(place / MODULES / ".bin")}

    def link(self, folder: Path, place: Path, project: Path) -> None:
        """A folder of links, since some tools write a cache into it."""
        modules = project / MODULES
        modules.unlink() if modules.is_symlink() else remove(modules)
        modules.mkdir()
        modules.chmod(0o755)
        for package in (folder / MODULES).iterdir():
            (modules / package.name).symlink_to(place / MODULES / package.name)

    def _manifest(self) -> dict[str, Any]:
        return {
            "name": "bot",
            "dependencies": self.for_build | self.wanted,
            "optionalDependencies": self.optional,
            "overrides": self.overrides,
        }

    def install(self, folder: Path, scratch: Path, most_mb: int) -> Installed:
        (folder / "package.json").write_text(json.dumps(self._manifest()))
        lock = folder / "package-lock.json"
        if self.lock:
            lock.write_text(self.lock)
        (guard := scratch / "guard.cjs").write_text(_GUARD)
        self._npm(["--package-lock-only"], folder, guard, most_mb)
        exact = clean_lock(json.loads(lock.read_text()), f"one of {self.summary()}")
        lock.write_text(exact)
        self._npm([], folder, guard, most_mb)
        lock.unlink()  # npm has put the registry's address back
        (folder / MODULES).mkdir(exist_ok=True)
        (folder / MODULES / ".package-lock.json").unlink(missing_ok=True)
        packages = list(_packages(folder))
        versions = {str(each.get("name")): str(each.get("version")) for each in reversed(packages)}
        return Installed(
            versions, exact, sorted(versions.keys() - _reached(self._manifest(), packages))
        )

    def _npm(self, options: list[str], folder: Path, guard: Path, most_mb: int) -> None:
        try:
            npm = toolchains.behind_shim(toolchains.require_tool("npm"))
        except InputError as error:
            raise blaming_the_host(
                CannotFetch(f"{self.summary()} could not be fetched: {error.cause}", error.for_host)
            ) from None
        argv = [npm, "install", "--ignore-scripts", "--include=optional", "--prefix", folder]
        path = ":".join([str(self.tools()[0].parent), *toolchains.search_path()])
        guarded = f"--require {json.dumps(str(guard), ensure_ascii=False)}"
        node_options = f"{os.environ.get('NODE_OPTIONS', '')} {guarded}"
        env = _SETTINGS | {"PATH": path, "NODE_OPTIONS": node_options}
        problem, log = run_installer([*argv, *options], folder, env, folder, most_mb)
        if problem == OVERFULL:
            raise TooLarge(self.summary(), most_mb)
        if problem:
            raise self._explained(problem, log)

    def _explained(self, problem: str, log: str) -> CannotFetch:
        if "ENOSPC" in log:
            raise HostError(f"The disk is full, so {self.summary()} could not be fetched.")
        if _OFFLINE.search(log):
            return unreachable(self.summary())
        if NO_CODE in log or "code EALLOW" in log:
            return CannotFetch(
                f"one of {self.summary()} depends on a package by its URL or path. Packages come "
                "only from this machine's registry: bring it in node_modules."
            )
        if "code EINTEGRITY" in log:
            return CannotFetch(
                f"one of {self.summary()}, or of what they need, does not have the hash that its "
                "lock gives."
            )
        missing = re.search(r"404 .*?'(\S+@[^']*)'|No matching version found for (\S.*)\.", log)
        if missing:
            return CannotFetch(
                f"it needs {missing[1] or missing[2]}, which this machine's package registry does "
                "not have. Check the spelling and the version."
            )
        said = re.findall(r"(?m)^npm (?:error|ERR!) (?!A complete log|.*/_logs/)(.+)", log)
        return failure(self.summary(), f"npm {problem}", said[:12])


def _packages(folder: Path) -> Iterator[dict[str, Any]]:
    """What each installed package says of itself, the outermost first."""
    paths = [*folder.glob(f"{MODULES}/[!.@]*"), *folder.glob(f"{MODULES}/@*/*")]
    for path in paths:
        try:
            yield dict(json.loads((path / "package.json").read_bytes()))
        except (OSError, ValueError, TypeError):
            yield {"name": path.name}
    for path in paths:
        if not path.is_symlink():
            yield from _packages(path)


def _reached(manifest: dict[str, Any], packages: list[dict[str, Any]]) -> set[str]:
    names: set[str] = set()
    due = [manifest]
    while due:
        package = due.pop()
        tables = (package[key] for key in DEPENDING if isinstance(package.get(key), dict))
        new = {real_name(name, str(spec)) for table in tables for name, spec in table.items()}
        due += [each for each in packages if each.get("name") in new - names]
        names |= new
    return names


@cache
def _major_version(node: Path) -> str:
    return subprocess.run([node, "--version"], capture_output=True, text=True).stdout.split(".")[0]
