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
from arena.bots.packages import npm_manifests
from arena.bots.packages.needs import (
    CannotFetch,
    Installed,
    InstallerFailed,
    Needs,
    plain_name,
    require_same,
    tool,
)
from arena.bots.packages.npm_manifests import DEPENDING, checked, clean_lock, real_name, table_of
from arena.errors import InputError
from arena.system import system

MODULES = "node_modules"

# npm gets every package through its library pacote. This keeps that to the registry, which npm 10
# has no setting for, and lists its failures, of which npm says nothing if a package is optional.
# npm may start no program, since it prepares a package from git even with --ignore-scripts.
_GUARD = r"""
require("child_process").ChildProcess.prototype.spawn = () => { throw Error("no code may run"); };
const Module = require("module"), load = Module._load, tarballs = new Set();
const watched = (fetch) => async (spec, ...rest) => {
  const options = rest.pop(), name = String(spec), url = name.match(/https?:.*/)?.[0];
  try {
    const isListed = url && (tarballs.has(url) || url.startsWith(options.registry));
    if (!(isListed || spec.registry || /^(@[^/]+\/)?[^/:@]+@\d[^/:]*$/.test(name)))
      throw Object.assign(Error("not from the registry"), { code: "EALLOWREMOTE" });
    const result = await fetch(spec, ...rest, { ...options, allowRemote: "all" });
    tarballs.add(result.dist?.tarball);
    return result;
  } catch (error) {
    const isDownload = error.found || /\.tgz(\?|$)/.test(error.uri);
    const code = `${error.code ?? error.name}${isDownload ? " from a download" : ""}`;
    require("fs").appendFileSync(`${__dirname}/failures`, JSON.stringify([code, name]) + "\n");
    throw error;
  }
};
Module._load = function (name, ...rest) {
  const found = load.call(this, name, ...rest);
  if (name !== "pacote") return found;
  return { ...found, manifest: watched(found.manifest), extract: watched(found.extract) };
};
"""
# As variables, since an older npm would refuse flags that it does not know.
_SETTINGS = {
    f"npm_config_{key}": value
    for key, value in {
        "ignore_scripts": "true", "allow_git": "none", "allow_remote": "none",
        "allow_file": "none", "allow_directory": "none", "audit": "false", "fund": "false",
        "update_notifier": "false", "progress": "false", "color": "false", "global": "false",
        "package_lock": "true", "engine_strict": "false", "fetch_retries": "1",
        "fetch_retry_mintimeout": "500", "fetch_retry_maxtimeout": "2000", "loglevel": "silent",
        "omit_lockfile_registry_resolved": "false",
    }.items()
}  # fmt: skip
# npm's codes for the failures that are the bot's own.
_MISSING = ("E404", "ETARGET", "ENOVERSIONS")
_NOT_FROM_REGISTRY = ("EALLOWREMOTE", "EALLOWGIT", "EALLOWFILE", "EALLOWDIRECTORY")
_UNUSABLE = ("ERESOLVE", "EOVERRIDE", "EBADPLATFORM", "EINVALIDTAGNAME", "EINVALIDPACKAGENAME",
             "EUNSUPPORTEDPROTOCOL")  # fmt: skip
_BOTS_OWN = (*_MISSING, *_NOT_FROM_REGISTRY, *_UNUSABLE, "EINTEGRITY")


class _ForOtherSystems(Exception):
    """The error for a package that is only for other systems. Its argument is the package's
    name."""


class NpmNeeds(Needs, frozen=True, kw_only=True, tag="npm"):
    """The npm packages that a bot needs.

    `wanted`, `for_build` and `optional` give versions by name. Packages in the last two are left
    out if they are not allowed. `lock` is a package-lock.json that names no address.
    """

    # A TypeScript bot can't be built without these.
    always_allowed = ("typescript", "esbuild", "@types/node")

    wanted: dict[str, str] = field(default_factory=dict)
    for_build: dict[str, str] = field(default_factory=dict)
    optional: dict[str, str] = field(default_factory=dict)
    overrides: dict[str, Any] = field(default_factory=dict)
    lock: str = ""

    def names(self) -> list[str]:
        return sorted({real_name(name, spec) for name, spec in self.wanted.items()})

    def summary(self) -> str:
        if not self.wanted and (others := self.for_build | self.optional):
            return replace(self, wanted=others).summary()
        return super().summary()

    def only(self, allowed: Container[str]) -> Self:
        def kept(packages: dict[str, str]) -> dict[str, str]:
            return {n: v for n, v in packages.items() if plain_name(real_name(n, v)) in allowed}

        wanted, for_build, optional = map(kept, (self.wanted, self.for_build, self.optional))
        return replace(self, wanted=wanted, for_build=for_build, optional=optional)

    def tools(self) -> list[Path]:
        return [tool("node")]

    def identity(self) -> object:
        machine = [_major_version(self.tools()[0]), sys.platform, platform.machine()]
        return ["npm", machine, json.dumps(self._manifest(), sort_keys=True), self.lock]

    def variables(self, place: Path) -> dict[str, str]:
        return {"PATH": str(place / MODULES / ".bin")}

    def link(self, folder: Path, place: Path, project: Path) -> None:
        """Make node_modules a real folder of links, since some tools write a cache into it."""
        modules = project / MODULES
        if modules.is_symlink():
            modules.unlink()
        else:
            remove(modules)
        modules.mkdir()
        modules.chmod(0o755)
        for package in (folder / MODULES).iterdir():
            system.link_or_copy(modules / package.name, place / MODULES / package.name)

    def _manifest(self, left_out: Container[str] = ()) -> dict[str, Any]:
        listed = self.for_build | self.wanted
        return {
            "name": "bot",
            "dependencies": {n: v for n, v in listed.items() if real_name(n, v) not in left_out},
            "optionalDependencies": self.optional,
            "overrides": self.overrides,
        }

    def install(self, folder: Path, scratch: Path, most_mb: int) -> Installed:
        lock = folder / "package-lock.json"
        given = self.chosen.exact if self.chosen else self.lock
        if given:
            lock.write_text(given, "utf-8")
        left_out = list(self.chosen.left_out) if self.chosen else []
        while True:
            try:
                self._npm(["--package-lock-only"], folder, scratch, most_mb, left_out)
                break
            except _ForOtherSystems as error:
                left_out = sorted([*left_out, str(error)])
        exact = clean_lock(json.loads(lock.read_bytes()), f"one of {self.summary()}")
        lock.write_text(exact, "utf-8")
        self._npm([], folder, scratch, most_mb, left_out)
        lock.unlink()  # npm has put the registry's address back
        (folder / MODULES).mkdir(exist_ok=True)
        (folder / MODULES / ".package-lock.json").unlink(missing_ok=True)
        packages = list(_packages(folder))
        found: dict[str, set[str]] = {}
        for package in packages:
            found.setdefault(str(package.get("name")), set()).add(str(package.get("version")))
        versions = {name: ", ".join(sorted(found[name])) for name in sorted(found)}
        if self.chosen:
            require_same(_portable(self.chosen.versions, exact), _portable(versions, exact))
        strays = sorted(versions.keys() - _reached(self._manifest(), packages))
        return Installed(versions, exact, strays, left_out)

    def _npm(
        self, options: list[str], folder: Path, scratch: Path, most_mb: int, left_out: list[str]
    ) -> None:
        manifest = self._manifest(left_out)
        (folder / "package.json").write_text(json.dumps(manifest))
        guard = scratch / "guard.cjs"
        guard.write_text(_GUARD)
        (scratch / "failures").write_text("")
        argv = [tool("npm"), "install", "--json", "--ignore-scripts", "--include=optional"]
        # With the machine's own cache, npm would hide an outage behind pages that are out of date.
        argv += ["--cache", scratch / "cache", *options]
        # This keeps npm to its working folder. On Windows, --prefix would make the install global.
        argv.append("--workspaces=false")
        path = os.pathsep.join([str(tool("node").parent), *toolchains.search_path()])
        guarded = f"--require {json.dumps(str(guard), ensure_ascii=False)}"
        node_options = f"{os.environ.get('NODE_OPTIONS', '')} {guarded}"
        env = _SETTINGS | {"PATH": path, "NODE_OPTIONS": node_options}
        problem, printed = self.run_installer(argv, folder, env, most_mb, 1)
        failures = [json.loads(line) for line in (scratch / "failures").read_bytes().splitlines()]
        for code, spec in failures:
            if code not in _BOTS_OWN:
                raise InstallerFailed("npm", code)
            was_chosen = self.chosen and spec.rpartition("@")[0] in self.chosen.versions
            if code == "EINTEGRITY" or was_chosen:  # even if it is optional
                raise self._explained(code, spec)
        if not problem:
            return
        code, summary = (_reported(printed, key) for key in ("code", "summary"))
        if code not in _BOTS_OWN:
            raise InstallerFailed("npm", code or f"it {problem}")
        if code == "EBADPLATFORM" and not self.chosen:
            for name, spec in manifest["dependencies"].items():
                if f" {real_name(name, spec)}@" in summary:
                    raise _ForOtherSystems(real_name(name, spec))
        if code in _UNUSABLE:
            lines = f"{summary}\n{_reported(printed, 'detail')}".splitlines()
            raise self.refusal(f"npm can't install them ({code})", filter(None, lines[:12]))
        specs = [spec for failed_code, spec in failures if failed_code == code]
        raise self._explained(code, next((s for s in specs if s in printed), "".join(specs[-1:])))

    def _explained(self, code: str, spec: str) -> CannotFetch:
        if code in _NOT_FROM_REGISTRY:
            return self.refusal(f"a package is needed by its URL or path. {npm_manifests.RULE}")
        spec = "a package" if "://" in spec else spec
        if code == "EINTEGRITY":
            return CannotFetch(f"{spec} does not have the hash that its lock gives.")
        return CannotFetch(f"it needs {spec}, which this machine's package registry does not have.")


def npm_needs(folder: Path, tools: dict[str, str], with_dev: bool) -> NpmNeeds | None:
    """Return what the project in `folder` needs, with any build `tools` that it does not list.

    Returns None if nothing is to be fetched. Raises `InputError` if its files can't be honoured.
    """
    file = folder / "package.json"
    package = npm_manifests.read_json(file) if file.is_file() else {}
    wanted, optional = table_of(package, "dependencies"), table_of(package, "optionalDependencies")
    dev = table_of(package, "devDependencies") if with_dev else {}
    if not (wanted or optional or dev or tools):
        return None

    def locked(packages: dict[str, Any]) -> dict[str, str]:
        return npm_manifests.as_locked_by_others(checked(packages, "its package.json"), folder)

    try:
        return NpmNeeds(
            wanted=locked(wanted),
            for_build={n: v for n, v in (tools | locked(dev)).items() if n not in wanted},
            optional=locked(optional),
            overrides=npm_manifests.checked_overrides(table_of(package, "overrides")),
            lock=npm_manifests.read_lock(folder, with_dev),
        )
    except InputError:
        # It does not matter where its packages came from, if it brings them all.
        brought = {path.relative_to(folder / MODULES).as_posix() for path in _folders(folder)}
        if brought and brought >= {*wanted, *dev, *tools}:
            return None
        raise


def _reported(printed: str, key: str) -> str:
    """Return a field of the error that `--json` prints, whose middle may have been cut out."""
    found = re.search(rf'(?m)^    "{key}": (".*"),?$', printed)
    return str(json.loads(found[1])) if found else ""


def _portable(versions: dict[str, str], lock: str) -> dict[str, str]:
    """Return the versions without the optional packages that only some systems get."""
    particular = {
        package.get("name", place.rpartition(f"{MODULES}/")[2])
        for place, package in json.loads(lock)["packages"].items()
        if package.get("optional") and package.keys() & {"os", "cpu", "libc"}
    }
    return {name: version for name, version in versions.items() if name not in particular}


def _folders(folder: Path) -> list[Path]:
    return [*folder.glob(f"{MODULES}/[!.@]*"), *folder.glob(f"{MODULES}/@*/*")]


def _packages(folder: Path) -> Iterator[dict[str, Any]]:
    """Yield what each installed package says of itself."""
    for path in _folders(folder):
        try:
            yield dict(json.loads((path / "package.json").read_bytes()))
        except (OSError, ValueError, TypeError):
            yield {"name": path.name}
        if not path.is_symlink():
            yield from _packages(path)


def _reached(manifest: dict[str, Any], packages: list[dict[str, Any]]) -> set[str]:
    names: set[str] = set()
    due = [manifest]
    while due:
        package = due.pop()
        tables = (package[key] for key in DEPENDING if isinstance(package.get(key), dict))
        new = {real_name(name, str(spec)) for table in tables for name, spec in table.items()}
        due += [other for other in packages if other.get("name") in new - names]
        names |= new
    return names


@cache
def _major_version(node: Path) -> str:
    return subprocess.run([node, "--version"], capture_output=True, text=True).stdout.split(".")[0]
