"""The Jinja2 environment. Every value is escaped, and control characters are spelt out."""

import base64
import mimetypes
import re
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

import jinja2

from arena import text
from arena.bots.packages.left_out import left_out_text
from arena.records.key import side_name
from arena.review.habits import HABITS
from arena.views.faults import fault_text, reason_text
from arena.views.html.addresses import entrant_address
from arena.views.html.names import isolated, prose, short_names
from arena.views.rules import rules_in_brief, rules_in_force
from arena.views.tables.review import NO_HABIT, example_text, ranking_text

STATIC = Path(__file__).with_name("static")
# The workbench's files are kept out of STATIC, since every report gets a copy of that.
WORKBENCH = Path(__file__).with_name("workbench")


@cache
def as_data_address(name: str) -> str:
    """Return a static file as a `data:` address, for a page that stands alone."""
    content = base64.b64encode((STATIC / name).read_bytes()).decode()
    return f"data:{mimetypes.guess_type(name)[0]};charset=utf-8;base64,{content}"


def with_suits(words: str) -> str:
    """Return our own words with each card spelt as people write it, so `TH` as 10♥."""
    symbols = dict(zip("CDHS", "♣♦♥♠", strict=True))
    return re.sub(
        r"\b([2-9TJQKA])([CDHS])\b",
        lambda card: card[1].replace("T", "10") + symbols[card[2]],
        words,
    )


@cache
def environment() -> jinja2.Environment:
    made = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        auto_reload=False,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: text.printable(value) if type(value) is str else value,
    )
    made.filters |= {
        "counted": text.count,
        "number": "{:,}".format,
        "share": "{:.0%}".format,
        "points": lambda points: f"{round(points, 2):g}",
        "prose": prose,
        "with_suits": with_suits,
        "isolated": isolated,
        "side": side_name,
        "dated": text.dated,
        "from_unix": lambda seconds: datetime.fromtimestamp(seconds, UTC),
    }
    made.globals |= {"entrant_address": entrant_address, "short_names": short_names, "zip": zip}
    made.globals |= {"fault_text": fault_text, "reason_text": reason_text}
    made.globals |= {"left_out_text": left_out_text}
    made.globals |= {"rules_in_force": rules_in_force, "rules_in_brief": rules_in_brief}
    made.globals |= {"habit_label": lambda name: HABITS[name].label, "NO_HABIT": NO_HABIT}
    made.globals |= {"example_text": example_text, "ranking_text": ranking_text}
    made.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return made
