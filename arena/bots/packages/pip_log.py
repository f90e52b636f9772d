"""Reading pip's `--log` about the index. Only there does pip say that it has passed over a page
that it could not get, or a wheel that does not fit."""

import re
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from arena.bots.packages.needs import plain_name
from arena.system import system

# pip's words for an HTTP error that it takes as final, and for one that it has retried.
HTTP_STATUS = r" (\d{3}) (?:Client Error|Server Error|error responses)"


class PipLog:
    def __init__(self, path: Path) -> None:
        from packaging.utils import InvalidWheelFilename, parse_wheel_filename

        self._lines: list[str] = []
        # The version and platform of each wheel, by package.
        self._wheels: dict[str, set[tuple[str, str]]] = defaultdict(set)
        with path.open(encoding="utf-8", errors="replace") as lines:
            for line in lines:
                message = line.partition(" ")[2].strip()  # each line starts with the time
                if not message.startswith(("Skipping link", "Found link")):
                    self._lines.append(message.removeprefix("ERROR: "))
                elif wheel := re.search(r"/([^/\s]+\.whl)(?![^\s#?,])", message):
                    with suppress(InvalidWheelFilename):
                        name, version, _, tags = parse_wheel_filename(unquote(wheel[1]))
                        self._wheels[name] |= {(str(version), tag.platform) for tag in tags}

    def matches(self, pattern: str) -> list[str]:
        """Return the pattern's one group, from each line that starts with the pattern."""
        return [found[1] for line in self._lines if (found := re.match(pattern, line))]

    def index_failure(self, is_missing: bool) -> str | None:
        """Return how an index failed, or None if every page either came or was a plain 404.

        If a package `is_missing`, an index that is a folder has also failed if the folder is not
        there.
        """
        statuses = self.matches(f"Could not fetch URL .*?{HTTP_STATUS}")
        answered = len(self.matches("(Fetched page) ")) + statuses.count("404")
        if len(self.matches("(Getting page) ")) > answered:
            return next((f"HTTP {s}" for s in statuses if s != "404"), "no usable answer came")
        absent = self.matches(r"WARNING: Location 'file://(.+)/[^/]+/' is ignored")
        absent += self.matches(r"WARNING: Location '(?:file://)?(.+)' is ignored: it is either")
        if is_missing and not all(Path(unquote(folder)).is_dir() for folder in absent):
            return "a folder that it is set to search is not there"
        return None

    def is_for_other_systems(self, name: str, versions: str = "") -> bool:
        """Return whether these versions of a package have wheels, but only for other systems or
        processors, and no other version was ever built for this one."""
        from packaging.specifiers import SpecifierSet

        ours = re.compile(system.wheel_platforms())
        wheels, asked = self._wheels[plain_name(name)], SpecifierSet(versions, prereleases=True)
        tags = {tag for version, tag in wheels if version in asked}
        return bool(tags) and "any" not in tags and not any(ours.match(tag) for _, tag in wheels)

    def advice(self, name: str) -> str:
        """Return a sentence on what the index has of a package for which no wheel fits."""
        if versions := self.matches(r"Could not find a .*\(from versions: (?!none)(.*)\)"):
            return f"It has {', '.join(versions[0].split(', ')[-4:])}."
        if self.is_for_other_systems(name):
            return "It has that package only for other systems."
        if self._wheels[plain_name(name)]:
            return "It has wheels for other versions of Python or of this system."
        return "Check the spelling. A package that comes only as source can't be used."
