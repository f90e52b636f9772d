"""The table of what is in the cache."""

from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from arena.bots.cache import Item
from arena.text import count, shorten
from arena.views.tables.table import OutputFormat, Table, as_json, render

_FIELDS = ("kind", "name", "bytes", "used", "path")


def cache_text(folder: Path, items: Sequence[Item], format: OutputFormat) -> str:
    size = sum(item.size for item in items)
    if format in ("json", "csv"):
        rows = [
            (item.kind, item.label, item.size, f"{_used(item):%FT%TZ}", item.path) for item in items
        ]
        if format == "csv":
            return render(Table(_FIELDS, rows), format)
        listed = [dict(zip(_FIELDS, row, strict=True)) for row in rows]
        return as_json({"folder": str(folder), "bytes": size, "items": listed})
    shown = [
        (
            item.kind,
            shorten(item.label, 60),
            size_text(item.size),
            f"{_used(item).astimezone():%F %R}",
        )
        for item in items
    ]
    title = f"{folder}: {count(len(items), 'item')}, {size_text(size)}"
    return render(Table(["Kind", "Name", "Size", "Last used"], shown, (0, 1, 3), title), format)


def size_text(size: int) -> str:
    return f"{size / 10**6:,.1f} MB"


def _used(item: Item) -> datetime:
    return datetime.fromtimestamp(item.used, UTC)
