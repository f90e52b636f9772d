"""Reading package.json and lock files, and keeping only what names a registry's packages."""

import json
import re
from pathlib import Path
from typing import Any

from arena.bots.packages.needs import CannotFetch
from arena.errors import InputError
from arena.text import shorten
from arena.userfiles.encoding import read_text

DEPENDING = ("dependencies", "optionalDependencies", "peerDependencies")
RULE = "Packages come only from this machine's registry, by name, or else all in node_modules"

_MAX_BYTES = 20_000_000
_NAME = r"(?:@[\w-][\w.-]*/)?[A-Za-z\d][\w.-]*"
# A range or a tag. Anything with a slash, a colon, a leading dot or a tar's ending is a place.
_RANGE = r"(?!\s*\.)(?!.*\.(?i:tgz|tar|tar\.gz)\s*$)[\w.*+^~<>=| -]*"
_SPEC = re.compile(rf"npm:(?P<alias>{_NAME})(?:@{_RANGE})?|{_RANGE}", re.ASCII)
_PLACE = re.compile(rf"(?:node_modules/{_NAME}/)*node_modules/({_NAME})", re.ASCII)
_VERSION = re.compile(r"\d+\.\d+\.\d+[\w.+-]*(?<!\.tgz)(?<!\.tar)(?<!\.gz)", re.ASCII)
_FACTS = ("version", "integrity", "optional", "peer", "os", "cpu", "libc", "bin", "inBundle",
          "bundleDependencies", "peerDependenciesMeta")  # fmt: skip


def read_json(path: Path) -> dict[str, Any]:
    try:
        value = json.loads(read_text(path, _MAX_BYTES, called=f"its {path.name}"))
    except (ValueError, RecursionError) as error:
        raise InputError(f"its {path.name} is not valid JSON: {error}.") from None
    if not isinstance(value, dict):
        raise InputError(f"its {path.name} must hold one JSON object, in braces.")
    return value


def table_of(holder: dict[str, Any], key: str) -> dict[str, Any]:
    value = holder.get(key)
    return value if isinstance(value, dict) else {}


def real_name(name: str, spec: str) -> str:
    """Return the package that is installed under `name`, which `npm:other@1` makes another."""
    found = _SPEC.fullmatch(spec)
    return found["alias"] if found and found["alias"] else name


def is_from_registry(name: str, spec: object) -> bool:
    is_name = re.fullmatch(_NAME, name, re.ASCII)
    return bool(is_name and isinstance(spec, str) and _SPEC.fullmatch(spec))


def checked(packages: dict[str, Any], where: str) -> dict[str, str]:
    for name, spec in packages.items():
        if not is_from_registry(name, spec):
            raise _not_from_registry(where, name, spec)
    return packages


def checked_overrides(overrides: dict[str, Any]) -> dict[str, Any]:
    for name, spec in overrides.items():
        if not re.fullmatch(rf"\.|{_NAME}(@{_RANGE})?", name):
            raise _not_from_registry("its package.json", name, spec)
        if isinstance(spec, dict):
            checked_overrides(spec)
        elif not is_from_registry("any", str(spec).replace("$", "", 1)):
            raise _not_from_registry("its package.json", name, spec)
    return overrides


def _not_from_registry(where: str, name: str, spec: object) -> CannotFetch:
    return CannotFetch(
        f"{where} takes {shorten(name, 80)} from `{shorten(str(spec), 100)}`. {RULE}."
    )


def clean_lock(lock: dict[str, Any], where: str, unused: str = "") -> str:
    """Return the lock with the same versions and hashes, but no address.

    Packages that have the flag named by `unused` are dropped. Raises `CannotFetch` if a package is
    not from a registry.
    """
    packages: dict[str, Any] = {"": {}}
    for place, package in (table_of(lock, "packages") or _flattened(lock, "")).items():
        if not place or not isinstance(package, dict) or package.get(unused):
            continue
        found, source = _PLACE.fullmatch(place), str(package.get("resolved", ""))
        name = str(package.get("name", found[1] if found else place))
        version = package.get("version")
        # Some registries keep a package elsewhere, but all name its file in this way.
        is_tarball = re.match("https?:", source) and f"-{version}.tgz" in source
        is_plain = is_from_registry(name, version) and _VERSION.fullmatch(str(version))
        if not (found and is_plain and (is_tarball or not source)):
            shown = "an address" if re.match("https?:", source) else source or version
            raise _not_from_registry(where, name, shown)
        kept = {key: package[key] for key in _FACTS if key in package}
        kept |= {
            key: checked(table_of(package, key), name) for key in DEPENDING if package.get(key)
        }
        packages[place] = kept | ({"name": name} if name != found[1] else {})
    return json.dumps({"lockfileVersion": 3, "packages": packages}, sort_keys=True)


def _flattened(holder: dict[str, Any], place: str) -> dict[str, Any]:
    """Return the packages of npm 6's lock, which is a tree, in the flat form of later locks."""
    packages = {}
    for name, package in table_of(holder, "dependencies").items():
        if isinstance(package, dict):
            here = f"{place}node_modules/{name}"
            packages[here] = package | {"dependencies": table_of(package, "requires")}
            packages |= _flattened(package, f"{here}/")
    return packages


def read_lock(folder: Path, with_dev: bool) -> str:
    for name in ("npm-shrinkwrap.json", "package-lock.json"):
        if (folder / name).is_file():
            return clean_lock(read_json(folder / name), f"its {name}", "" if with_dev else "dev")
    return ""


def as_locked_by_others(packages: dict[str, str], folder: Path) -> dict[str, str]:
    """Return the packages at the versions that Yarn or pnpm locked. npm still chooses the versions
    of what they depend on."""
    locked = dict(packages)
    for file, pattern in (
        (
            "yarn.lock",
            r'(?m)^(?:.*, )?"?{name}@(?:npm:)?{spec}"?(?:,.*)?:\n +version:? "?([^"\s]+)',
        ),
        ("pnpm-lock.yaml", r"(?m)^ +'?{name}'?:\n +specifier: '?{spec}'?\n +version: '?([^('\s]+)"),
    ):
        text = read_text(folder / file, _MAX_BYTES) if (folder / file).is_file() else ""
        for name, spec in packages.items():
            found = re.search(pattern.format(name=re.escape(name), spec=re.escape(spec)), text)
            if not found:
                continue
            version = found[1].rpartition("@")[2]
            if _VERSION.fullmatch(version):
                real = real_name(name, spec)
                locked[name] = version if real == name else f"npm:{real}@{version}"
    return locked
