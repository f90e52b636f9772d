"""A ladder's rating history. An entrant gets a point as its games grow, and then one a day."""

from datetime import UTC, datetime, timedelta

from arena.results.store.setup import Rating
from arena.results.store.writer import Store
from arena.results.tables.standings import standings_from
from arena.results.tables.totals import Totals

_GROWTH = 1.25
_DAY = timedelta(days=1)


class History:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._latest = {rating.name: rating for rating in store.history()}

    def note(self, is_last: bool = False) -> None:
        setup, now = self._store.setup, datetime.now(UTC)
        if not setup.traits.keeps_old_revisions:
            return
        outcomes = self._store.so_far().outcomes
        totals = Totals(outcomes)
        due = {}
        for entrant in setup.entrants:
            games, last = totals.games_of(entrant.name), self._latest.get(entrant.name)
            if not last or last.revision != entrant.revision:
                is_due = games > 0
            else:
                is_time = is_last or games >= last.games * _GROWTH or now >= last.date + _DAY
                is_due = is_time and games != last.games
            if is_due:
                due[entrant.name] = entrant.revision
        for row in standings_from(outcomes, totals, [setup], "").standings if due else ():
            if revision := due.get(row.name):
                figures = (row.games, row.elo, row.elo_low, row.elo_high)
                self._latest[row.name] = rating = Rating(row.name, revision, now, *figures)
                self._store.add_rating(rating)
