"""The workbench's editor, CodeMirror 5. It is installed on the host, and served from there."""

import shlex
import shutil
import sys
from functools import cache
from pathlib import Path

from arena.web.caching import Document

# Debian's package, and its makers' own from npm. Their layouts are the same.
PLACES = (Path("/usr/share/javascript/codemirror"), Path(sys.prefix, "node_modules/codemirror"))
_MODES = ("python", "javascript", "clike", "rust", "go", "toml", "xml", "shell")
_ADDONS = (
    "mode/simple", "dialog/dialog", "search/searchcursor", "search/search", "search/jump-to-line",
    "edit/matchbrackets", "edit/closebrackets", "comment/comment", "selection/active-line",
    "hint/show-hint", "hint/anyword-hint",
)  # fmt: skip
_PARTS = {
    "js": [
        "lib/codemirror.js",
        *(f"addon/{addon}.js" for addon in _ADDONS),
        *(f"mode/{mode}/{mode}.js" for mode in _MODES),
    ],
    "css": ["lib/codemirror.css", "addon/dialog/dialog.css", "addon/hint/show-hint.css"],
}


def folder() -> Path | None:
    """Return the editor's folder, or None. Nothing is cached, so installing needs no restart."""
    return next((place for place in PLACES if (place / _PARTS["js"][0]).is_file()), None)


def trouble() -> str:
    """Return what the host must do to get the editor, or an empty string if it is installed."""
    if folder():
        return ""
    command = (
        "sudo apt-get install libjs-codemirror"
        if shutil.which("apt-get")
        else f"npm install --prefix {shlex.quote(sys.prefix)} codemirror@5"
    )
    return f"The workbench is closed, since its editor is not installed. To open it: `{command}`"


@cache
def bundle(place: Path, kind: str) -> Document:
    """Return all of the editor's scripts, or all of its style sheets, as one file."""
    return Document.of("\n".join((place / part).read_text("utf-8") for part in _PARTS[kind]))
