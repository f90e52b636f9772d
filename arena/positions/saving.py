"""Writing requests as a file of positions, which `cases.py` reads back."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import tomlkit

from arena.errors import InputError
from arena.spades.decisions import Move, Request
from arena.spades.rules import Rules
from arena.userfiles.writing import refuse_to_replace, writing_to

_HEADING = "# Mistakes that `arena review` found. Try a bot on them with `arena ask BOT FILE`.\n"
_OTHER_FORMATS = (".json", ".jsonl", ".ndjson", ".csv", ".tsv")


def refuse_unfit(path: Path) -> None:
    """Raise InputError unless positions can be saved under this name."""
    if path.suffix.lower() in _OTHER_FORMATS:
        raise InputError(f"Positions are saved as TOML. Give --save {path.with_suffix('.toml')}.")
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent} to save {path.name} in.")
    refuse_to_replace(path, _HEADING.strip().encode())


def position_of(request: Request, expected: Sequence[Move], **labels: str | None) -> dict[str, Any]:
    """Return the keys of a position that asks this request again. `labels` come first."""
    bids = [
        "blind" if seat in request["blind"] else "?" if bid is None else bid or "nil"
        for seat, bid in enumerate(request.get("bids") or [None] * len(request["scores"]))
    ]
    keys = {
        **labels,
        "hand": _spaced(request.get("hand", ())),
        "bids": _spaced(bids),
        "tricks": " / ".join(_spaced(trick["cards"]) for trick in request.get("tricks", ())),
        "trick": _spaced(request["trick"]["cards"]) if "trick" in request else "",
        "card": request.get("card"),
        **{key: _spaced(request.get(key, ())) for key in ("discards", "passed", "received")},
        "score": _spaced(request["scores"]),
        "bags": _spaced(request["bags"]),
        **{key: request[key] for key in ("seat", "dealer", "hand_number", "seed")},
        "expect": _spaced(expected),
    }
    return {key: value for key, value in keys.items() if value not in (None, "")}


def save_positions(path: Path, rules: Rules, positions: list[dict[str, Any]]) -> None:
    options = {key: False if value is None else value for key, value in dict(rules).items()}
    text = tomlkit.dumps({"rules": options, "position": positions})
    with writing_to(path):
        path.write_text(f"{_HEADING}\n{text}", encoding="utf-8")


def _spaced(items: Iterable[object]) -> str:
    return " ".join(map(str, items))
