import pytest

from arena.results.store import database
from arena.results.store.setup import Setup
from arena.results.store.writer import open_store


@pytest.fixture
def save(tmp_path):
    """Stores records in a new results file, and returns its path."""

    def save(terms, records, name="saved.db"):
        path = tmp_path / name
        database.create(path, terms, Setup("saved"))
        with open_store(path) as store:
            for record in records:
                store.reserve(record.key.pairing, range(record.key.set_number + 1))
                store.add(record.key.pairing, [record])
            store.commit()
        return path

    return save
