"""Files in which people keep passwords and keys. They stay behind when a bot is handed in."""

import re

from arena.bots.source.files import Files
from arena.text import listing, shorten

_CREDENTIALS = re.compile(
    r"(?i)(.*/)?("
    r"[^/]*\.env|\.env\.(?!(example|sample|template|dist)$)[^/]+|\.envrc"
    r"|[._]netrc|\.npmrc|\.pypirc|\.git-credentials|\.cargo/credentials(\.toml)?"
    r"|id_(rsa|dsa|ecdsa|ed25519)|\.(ssh|aws|gnupg|kaggle)/.*"
    r")"
)


def drop_credentials(files: Files) -> str | None:
    """Remove the files that hold credentials, and links to them. Return a note if there were
    any."""
    found = [name for name in files.paths if _CREDENTIALS.fullmatch(name)]
    found += [name for name, target in files.links.items() if target in found and name not in found]
    for name in found:
        files.drop(name)
    if not found:
        return None
    return (
        f"Not handed in, as they may hold passwords or keys: {shorten(listing(found), 300)}. If "
        "the bot needs a setting from one, move that to a file of another name."
    )
