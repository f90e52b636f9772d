"""The results file's format. A change here needs a new version, and a step in `migrations`."""

FORMAT_VERSION = 4

TABLES = """
-- `terms` and `setup`, as JSON. A contest's file also has `site`, and `renames`, the number of its
-- renames that have been made here. A panel whose deals were shown has the next `series`.
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);

-- `bots` is JSON, with each one's `Played`. It is null until a revision of an earlier format has
-- been taken over. `first_name` is the name that its deals come from, if that is no longer its own.
-- `series` chooses its deals in a panel. One that was rejudged has its fingerprint taken away.
CREATE TABLE revisions (
    name TEXT NOT NULL,
    revision INTEGER NOT NULL,
    fingerprint TEXT NOT NULL,
    bots TEXT,
    first_name TEXT NOT NULL DEFAULT '',
    series TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (name, revision)
);

-- A pairing stops being `counted` when one of its entrants changes or leaves. `changed` rises
-- above all others with each change to it or its games, so that a reader can catch up.
CREATE TABLE pairings (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    sides TEXT NOT NULL,
    counted INTEGER NOT NULL,
    changed INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX pairings_by_change ON pairings (changed);

-- Ids are reserved in blocks before play, so they follow the schedule and not the finish.
CREATE TABLE blocks (
    pairing INTEGER NOT NULL REFERENCES pairings,
    first_set INTEGER NOT NULL,
    end_set INTEGER NOT NULL,
    first_id INTEGER NOT NULL,
    end_id INTEGER NOT NULL UNIQUE,
    PRIMARY KEY (pairing, first_set)
) WITHOUT ROWID;

-- All that standings read. `result` and `scores` go by the pairing's sides: a place for each,
-- or F for the side that forfeited.
CREATE TABLE games (
    id INTEGER PRIMARY KEY,
    pairing INTEGER NOT NULL REFERENCES pairings,
    set_number INTEGER NOT NULL,
    rotation INTEGER NOT NULL,
    result TEXT NOT NULL,
    scores TEXT NOT NULL,
    ending TEXT NOT NULL,
    hands INTEGER NOT NULL,
    sandboxed INTEGER NOT NULL,
    UNIQUE (pairing, set_number, rotation)
);

-- `moves` has a byte a move; the deals come from the seed. `seats` (tallies and thinking times)
-- and `trails` (notes, values, banks and logs) are MessagePack. `checksum` is a CRC-32 of the game.
CREATE TABLE plays (
    game INTEGER PRIMARY KEY REFERENCES games,
    moves BLOB NOT NULL,
    seats BLOB NOT NULL,
    trails BLOB,
    checksum INTEGER NOT NULL,
    date INTEGER
);

-- `fault` is JSON: its cause, its facts and its log.
CREATE TABLE faults (
    game INTEGER NOT NULL REFERENCES games,
    number INTEGER NOT NULL,
    entrant TEXT NOT NULL,
    revision INTEGER NOT NULL,
    bot TEXT NOT NULL,
    kind TEXT NOT NULL,
    forfeited INTEGER NOT NULL,
    fault TEXT NOT NULL,
    PRIMARY KEY (game, number)
);

-- `result` says how each entrant had done before it was played again.
CREATE TABLE rejudged (name TEXT NOT NULL, date INTEGER NOT NULL, result TEXT NOT NULL);

-- A ladder's ratings, as they stood at each `date`.
CREATE TABLE history (
    name TEXT NOT NULL,
    revision INTEGER NOT NULL,
    date INTEGER NOT NULL,
    games INTEGER NOT NULL,
    elo REAL NOT NULL,
    elo_low REAL NOT NULL,
    elo_high REAL NOT NULL
);
CREATE INDEX history_by_name ON history (name);
"""
