import pytest

from arena.contest.ledger.ledger import Ledger
from tests.site.hosting import invite


@pytest.mark.parametrize(
    ("name", "folder"),
    [
        ("ada", "1-ada"),
        ("Zoë Ruiz", "1-zo-ruiz.70b4a81d9da1"),
        ("王伟", "1-entrant.0c6e5fe88046"),
        ("a" * 41, f"1-{'a' * 30}.c0f8bd4dbc2b"),
    ],
)
def test_an_upload_lies_where_every_release_has_put_it(tmp_path, name, folder):
    (file := tmp_path / "bot.py").touch()
    ledger = Ledger(tmp_path / "t.db")
    invite(ledger, name)
    with ledger.changing() as change:
        upload = change.add_upload(name, file)
    assert list(tmp_path.glob(f"*/uploads/{folder}/bot.py")) == [ledger.path_of(upload)]
