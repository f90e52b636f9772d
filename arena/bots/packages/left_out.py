"""The one sentence for packages that a bot lists and plays without."""

from collections.abc import Sequence

from arena.text import listing, shorten


def left_out_text(packages: Sequence[str]) -> str:
    """Return a sentence that names the packages a bot plays without, or "" if it has them all."""
    if not packages:
        return ""
    names = shorten(listing(packages), 300)
    return f"It plays without {names}, which the package index has only for other systems."
