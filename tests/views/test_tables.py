import csv
import io
import json

from wcwidth import wcswidth

from arena.views.tables.table import Table, render
from tests.support import wayward

NASTY = ["\x1b[2J\x9b31m\u202e", "<script>alert(1)</script>", "=cmd()", "a|b*c*\nd"]


def test_columns_line_up_with_wide_characters():
    text = render(Table(["Name", "Elo"], [["黑桃王", 1], ["Zoë", 22], ["007", 333]]), "table")
    assert len({wcswidth(line) for line in text.splitlines()}) == 1
    assert "007" in text


def test_names_and_logs_stay_text_in_every_format(arena):
    bots = [wayward("says", "bid", "{move" + name, name=name) for name in NASTY]
    run = arena("run", arena.tournament(bots), "--trace")
    extras = ("--crosstable", "--stats", "--faults")
    shown = {
        format: arena("standings", "--format", format, *extras).stdout
        for format in ("table", "markdown", "csv", "json")
    }
    for text in (run.stdout, run.stderr, arena("export").stdout, *shown.values()):
        assert not set(text) & set("\x1b\x9b\u202e")
    assert "<script>" not in shown["markdown"] and r"a\|b\*c\*" in shown["markdown"]
    cells = [cell for row in csv.reader(io.StringIO(shown["csv"])) for cell in row]
    assert "'=cmd()" in cells and not any(cell.startswith("=") for cell in cells)
    assert {row["name"] for row in json.loads(shown["json"])["standings"]} == set(NASTY)
