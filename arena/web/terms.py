"""The terms that a site gives for its contest, so that `--for` can take its address."""

from pathlib import Path
from typing import Any

from msgspec.structs import asdict

from arena.bots import cache
from arena.bots.source.archives import MAX_ZIP_BYTES, unpack
from arena.bots.source.files import bot_files
from arena.bots.source.snapshot import keep, source_folder
from arena.tournament.config.file import SiteTerms
from arena.tournament.config.settings import Tournament
from arena.web.client import Site

TERMS, ADDED_FILES = "api/terms", "added-files.zip"
_CLOCK = ("move_ms", "bank_ms", "startup_ms")
# `sandbox` and `read` are left out: they concern one machine, and no site may loosen a visitor's.
_LIMITS = ("faults_allowed", "memory_mb", "cores", "packages", "packages_mb")


def terms_of(tournament: Tournament) -> dict[str, Any]:
    clock, limits = asdict(tournament.clock), asdict(tournament.limits)
    return {
        "rules": dict(tournament.rules),
        "clock": {key: clock[key] for key in _CLOCK},
        "limits": {key: limits[key] for key in _LIMITS},
        "added_files": sorted(tournament.added_files),
    }


def fetch_terms(url: str) -> SiteTerms:
    """Ask a site for its terms, and put its course's files in the cache."""
    site = Site(url)
    terms = site.ask(TERMS)
    try:
        values: dict[str, Any] = {
            "rules": {k: False if value is None else value for k, value in terms["rules"].items()},
            "clock": {key: terms["clock"][key] for key in _CLOCK},
            "limits": {key: terms["limits"][key] for key in _LIMITS},
        }
        adds_files = terms["added_files"]
    except (AttributeError, KeyError, TypeError):
        raise site.stranger() from None
    if adds_files:
        with cache.scratch_folder() as scratch:
            packed, folder = Path(scratch, ADDED_FILES), Path(scratch, "files")
            packed.write_bytes(site.fetch(ADDED_FILES, MAX_ZIP_BYTES))
            unpack(packed, folder)
            values["add_files"] = str(source_folder(keep(bot_files(folder))))
    return SiteTerms(site.url, values)
