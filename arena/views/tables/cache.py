"""What is in the cache."""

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
        rows = [(i.kind, i.label, i.size, f"{_used(i):%FT%TZ}", i.path) for i in items]
        if format == "csv":
            return render(Table(_FIELDS, rows), format)
        listed = [dict(zip(_FIELDS, row, strict=True)) for row in rows]
        return as_json({"folder": str(folder), "bytes": size, "items": listed})
    shown = [
        (i.kind, shorten(i.label, 60), size_text(i.size), f"{_used(i).astimezone():%F %R}")
        for i in items
    ]
    title = f"{folder}: {count(len(items), 'item')}, {size_text(size)}"
    return render(Table(["Kind", "Name", "Size", "Last used"], shown, (0, 1, 3), title), format)


def size_text(size: int) -> str:
    return f"{size / 10**6:,.1f} MB"


def _used(item: Item) -> datetime:
    return datetime.fromtimestamp(item.used, UTC)
