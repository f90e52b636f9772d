"""What `arena serve` and `arena invite` refuse, and what they keep."""

import json
import sys

import pytest

from arena.contest.contest import Contest
from arena.contest.ledger import Ledger
from arena.contest.organiser.invitations import invite
from arena.contest.requirements import as_contest
from arena.errors import InputError
from arena.tournament.config.file import read_tournament
from arena.tournament.play import start_results
from tests.site.hosting import Site, contest_file
from tests.support import VECTORS, wait_until


def tournament(arena, bots=(), **keys):
    return read_tournament(arena.folder / contest_file(arena, bots, **keys))


def open_contest(arena, **keys):
    out = arena.folder / "t.db"
    return Contest(as_contest(tournament(arena, **keys)), out, Ledger(out), 1)


def test_serve_refuses_a_typed_seed_and_makes_no_file(arena):
    assert "could be guessed" in arena.refuses("serve", "demo", "--port", 0)
    assert list(arena.folder.iterdir()) == []


@pytest.mark.parametrize(
    ("keys", "says"),
    [
        ({"limits": {"sandbox": "off"}}, "needs the sandbox"),
        ({"deals": str(VECTORS / "hands.jsonl")}, "same `deals`"),
        ({"bots": ["greedy"], "teams": {"pair": ["greedy", "greedy"]}}, "in no team"),
        ({"format": "swiss", "rules": {"players": 3}}, "two teams"),
    ],
)
def test_a_tournament_that_cannot_be_a_fair_contest_is_refused(arena, keys, says):
    with pytest.raises(InputError, match=says):
        open_contest(arena, **keys)


def test_results_that_were_played_on_a_typed_seed_are_refused(arena):
    start_results(tournament(arena, seed="spring"), arena.folder / "t.db")
    with pytest.raises(InputError, match="typed seed"):
        open_contest(arena)


def test_a_contest_keeps_its_seeds_and_its_terms_over_a_restart(arena):
    first = open_contest(arena, closes="2999-01-01T00:00Z").status
    assert first.seed_sha256 != first.final_seed_sha256
    assert open_contest(arena, closes="2999-01-01T00:00Z").status == first
    with pytest.raises(InputError, match="target was 500 and is now 300"):
        open_contest(arena, rules={"target": 300})


def test_a_reopened_contest_gets_a_new_final_seed(arena):
    open_contest(arena)
    contest = open_contest(arena, closes="2001-01-01T00:00Z")
    contest.begin_final([])
    contest.final.unlink()
    reopened = open_contest(arena, closes="2999-01-01T00:00Z").status
    assert reopened.phase == "open"
    assert reopened.final_seed_sha256 != contest.status.final_seed_sha256


def test_serve_without_its_extra_says_what_to_install(arena):
    code = "import sys; sys.modules['markdown_it'] = None; import arena.__main__"
    arena.command = [sys.executable, "-c", code]
    assert 'pip install ".[server]"' in arena.refuses("serve", "class")


def test_serve_without_bubblewrap_stops(arena):
    arena.env["PATH"] = str(arena.folder)
    assert "sandbox is required" in arena("serve", "class", "--port", 0, status=1).stderr


def test_a_second_site_gets_neither_the_port_nor_the_files(site, arena):
    assert "Can't listen" in arena("serve", "class", "--port", site.port, status=1).stderr
    assert "Another run" in arena.refuses("serve", "class", "--port", 0, "--out", site.results)


def test_invite_prints_a_token_that_works_at_once_and_replaces_the_last(site):
    old = site.invite("Zoë")
    token, *rest = site.arena("invite", "t.toml", "Zoë").stdout.split("\n")
    assert rest == [""]
    assert site.ask("/api/bots", token=token).json["name"] == "Zoë"
    assert site.ask("/api/bots", token=old).status == 401
    kept = [path.read_bytes() for path in site.results.parent.glob("t.db.site/*.db")]
    assert kept
    assert token.encode() not in b"".join(kept)


@pytest.mark.parametrize("name", ["", "x" * 101, "a\nb", "\x1b[2J", "Greedy"], ids=json.dumps)
def test_invite_refuses_a_name_that_is_unusable_or_taken(arena, name):
    with pytest.raises(InputError, match="name"):
        invite(tournament(arena, ["greedy"]), Ledger(arena.folder / "t.db"), name, print)


def test_invite_keeps_a_token_from_another_spelling_and_warns_once_closed(arena):
    closed, out, said = tournament(arena, closes="2001-01-01T00:00Z"), arena.folder / "t.db", []
    token = invite(closed, Ledger(out), "ada", said.append)
    assert "closed at 2001" in said[0]
    with pytest.raises(InputError, match="only in case"):
        invite(closed, Ledger(out), "Ada", print)
    assert Ledger(out).holder(token) == "ada"


def test_serve_names_a_broken_house_bot_before_there_is_any_play(arena):
    site = Site(arena, ["./absent"]).start()
    wait_until(lambda: "Not ranked: absent: there is no such file" in site.log)
    site.stop()
