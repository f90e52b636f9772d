"""The rule that nobody is marked on deals that someone could have seen.

Code that hands out a panel's deals calls `note_deals_shown` first. Bots that are entered or changed
after that get a new series of deals. A bot that was entered before can't have learnt its deals, and
keeps them.
"""

import os
from pathlib import Path

from arena.results.store import database
from arena.results.store.reader import open_results
from arena.results.store.schema import FORMAT_VERSION
from arena.results.store.writer import open_store
from arena.userfiles.databases import header_of


def note_deals_shown(path: Path) -> None:
    """Begin a new series of deals, if the results file is a panel's and needs one.

    Raises InputError if a run is writing to the file.
    """
    with open_results(path) as results:
        # A site begins a series for each late entry by itself.
        if not results.terms.is_panel or results.site:
            return
    # Upgrading an earlier format begins one too, and nobody is entered in a read-only file.
    header = header_of(path)
    if header and header.user_version == FORMAT_VERSION and os.access(path, os.W_OK):
        with database.locked(path), open_store(path) as store:
            store.begin_series()
            store.commit()
