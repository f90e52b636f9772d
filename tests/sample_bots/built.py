"""The sample that needs a compiler, built once for the whole suite."""

from functools import cache

from arena.bots.field import ready_field
from arena.bots.sandbox.limits import Limits
from arena.bots.source.entry import Entry, locate
from tests.support import needs


@cache
def search_command():
    needs("cc")
    entries = [Entry("search", locate("search"))]
    return tuple(ready_field(entries, Limits(sandbox="off"), [], print).launches["search"].argv)
