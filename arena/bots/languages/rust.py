"""Rust: Cargo, offline, with any crates that are vendored; or else rustc alone."""

import json
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

from arena.bots.languages.language import Candidate, Language, files_in
from arena.bots.languages.project import Project
from arena.bots.languages.recipe import PROGRAM, Recipe
from arena.bots.sandbox.working_folder import BUILD_FOLDER
from arena.userfiles.documents import read_toml

_CHECKSUMS = ".cargo-checksum.json"
_NO_CRATE = re.compile(r"no matching package|offline|unlinked crate|undeclared crate|missing crate")


class Rust(Language):
    name = "rust"
    endings = (".rs",)
    manifests = ("Cargo.toml",)
    is_compiled = True
    builder = "cargo"
    reads_input = re.compile(r"stdin|Command::new")
    imports = re.compile(r"\bmod\s+\w+\s*;|#\[path[^\]]*|include!.*")

    def declared(self, project: Project) -> Iterator[Candidate]:
        for manifest in project.named("Cargo.toml"):  # a workspace has several
            for label, main in _programs(project, manifest).items():
                recipe = partial(self._by_cargo, project, manifest, label)
                libraries = (self.files_used(project, name) for name in project.named("lib.rs"))
                uses = self.files_used(project, main).union(*libraries)
                yield Candidate(self, project, main, True, label, recipe, uses)

    def programs(self, project: Project) -> list[str]:
        return [
            name for name in project.own(".rs") if re.search(r"\bfn +main\b", project.text(name))
        ]

    def _by_cargo(self, project: Project, manifest: str, label: str) -> Recipe:
        build = ["cargo", "build", "--release", "--offline", "--quiet", f"--bin={label}"]
        build += ["--target-dir", BUILD_FOLDER]
        build += [f"--manifest-path={manifest}"] if "/" in manifest else []
        settings = _settings(project)
        # `cargo vendor` only prints the settings that it needs, and few save them.
        if (crates := project.ending_in(f"/{_CHECKSUMS}")) and "source" not in settings:
            folder = posixpath.dirname(posixpath.dirname(crates[0])) or "."
            build += ["--config", 'source.crates-io.replace-with="brought"']
            build += ["--config", f"source.brought.directory={json.dumps(folder)}"]
        made = PurePosixPath(BUILD_FOLDER, _target(settings), "release", label)
        return Recipe((f"./{made}",), (tuple(build),), language=self.name)

    def recipe(self, project: Project, main: str) -> Recipe:
        build = ("rustc", "-O", "--edition=2021", "--crate-name=bot", "-o", PROGRAM, f"./{main}")
        return Recipe((PROGRAM,), (build,), language=self.name)

    def before_build(self, folder: Path, recipe: Recipe) -> None:
        for path in files_in(folder):
            if path.name == _CHECKSUMS:
                _forget_clutter(path)
            elif path.name == "Cargo.toml" and not path.with_name(_CHECKSUMS).exists():
                _drop_test_crates(path)

    def advice(self, log: str) -> str:
        if not _NO_CRATE.search(log):
            return ""
        return "Crates are not fetched. Run `cargo vendor`, and hand in its vendor/ with the rest."


def _settings(project: Project) -> dict[str, Any]:
    """Read Cargo's own settings, where it would."""
    for name in (".cargo/config", ".cargo/config.toml"):
        if name in project:
            return read_toml(project.path(name), called=name)
    return {}


def _target(settings: dict[str, Any]) -> str:
    """Return the target that Cargo is set to build for, which names its output folder, or ""."""
    match settings:
        case {"build": {"target": str(target) | [str(target)]}}:
            return target
    return ""


def _programs(project: Project, manifest: str) -> dict[str, str]:
    """Return the main file of each program that a manifest declares, by the program's name."""
    document = read_toml(project.path(manifest), called=manifest)
    top = manifest.removesuffix("Cargo.toml")
    found = {}
    with suppress(KeyError, TypeError, AttributeError):  # a workspace's own manifest has no package
        package = document["package"]
        found[package["name"]] = f"{top}src/main.rs"
        for name in project.own(".rs"):
            if program_file := re.fullmatch(re.escape(top) + r"src/bin/([^/]+?)(/main)?\.rs", name):
                found[program_file[1]] = name
        for program in document.get("bin", []):
            usual = found.get(program["name"], f"{top}src/main.rs")
            main = posixpath.normpath(top + program["path"]) if "path" in program else usual
            found = {name: file for name, file in found.items() if file != main}
            found[program["name"]] = main
        found = {package["default-run"]: found[package["default-run"]]}
    return {
        n: main for n, main in found.items() if main in project and re.fullmatch(r"[\w-]+", str(n))
    }


def _forget_clutter(checksums: Path) -> None:
    """Take the missing files out of a crate's checksums. Cargo would otherwise look for editor
    settings and the like, which no snapshot has."""
    with suppress(ValueError, KeyError, TypeError, AttributeError):
        listed = json.loads(checksums.read_bytes())
        files = listed["files"].items()
        listed["files"] = {
            name: sum for name, sum in files if checksums.parent.joinpath(name).exists()
        }
        checksums.write_text(json.dumps(listed))


def _drop_test_crates(manifest: Path) -> None:
    """Remove a manifest's dev-dependencies, which Cargo wants even when it builds no test."""
    import tomlkit

    with suppress(ValueError):
        document = tomlkit.parse(manifest.read_bytes().decode("utf-8-sig"))
        if document.pop("dev-dependencies", None):
            manifest.write_bytes(tomlkit.dumps(document).encode())
