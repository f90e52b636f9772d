"""Nothing that a contest has accepted or published is lost or rewritten."""

import os
import shutil
import signal
import subprocess
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from arena.contest.contest import Contest
from arena.contest.ledger import Ledger
from arena.contest.requirements import as_contest
from arena.contest.seeds import refuse_if_orphaned
from arena.errors import ArenaError, InputError
from arena.tournament.config.file import read_tournament
from tests.site.hosting import BOT, BROKEN_BOT, Site, bot_zip, contest_file, zipped
from tests.support import ROOT, missing, needs, wait_until

TOMORROW = datetime.now(UTC) + timedelta(days=1)
C_BOT = zipped({"bot.c": (ROOT / "tests/benchmarks/instant.c").read_text()})


def lose_the_compilers(arena):
    """As on a new server: an empty cache, and only the sandbox's programs."""
    (tools := arena.folder / "tools").mkdir()
    for program in ("bwrap", "setpriv", "sh", "true", "env"):
        if path := shutil.which(program):
            (tools / program).symlink_to(path)
    arena.env |= {"PATH": str(tools), "XDG_CACHE_HOME": str(arena.folder / "cache")}


@pytest.mark.slow
def test_a_finals_field_is_fixed_when_it_begins_and_its_results_when_it_ends(arena):
    needs("cc")
    arena.write("entries/early.py", BOT)
    site = Site(arena, ["greedy", "entries/*"], closes=TOMORROW).start()
    site.upload(site.invite("ada"), C_BOT)
    site.after_games(6)
    site.stop()

    # A finalist that the host can't build is waited for, and is neither dropped nor beaten.
    usual = dict(arena.env)
    lose_the_compilers(arena)
    site.organiser().move_deadline("now")
    site.start().reach("final")
    site.after_games(2)
    wait_until(lambda: site.ask("/health").json == {"ok": False, "failing": ["play"]})
    site.stop(signal.SIGKILL)

    arena.write("entries/late.py", BOT)
    arena.write("entries/early.py", BROKEN_BOT)
    arena.env, bare = usual, arena.env
    site.start().reach("finished")
    standings = site.standings()
    assert (site.names(), standings["games"]) == ({"greedy", "early", "ada"}, 6)
    assert not any(row["forfeits"] for row in standings["standings"])
    site.stop()

    final = (arena.folder / "results/t.final.db").read_bytes()
    contest_file(arena, ["random", "entries/*"], closes=TOMORROW, games=10)
    arena.env = bare
    site.start()
    wait_until(lambda: site.log.count("To publish the final") == 2)
    assert site.standings() == standings and site.ask("/health").status == 200
    site.stop()
    assert (arena.folder / "results/t.final.db").read_bytes() == final


@pytest.mark.slow
def test_a_full_cache_holds_an_upload_and_the_final_waits_for_it(arena):
    needs("unshare", "setpriv", "cc")
    (cache := arena.folder / "cache").mkdir()
    own_mounts = ["unshare", "-m", *["-c", "--keep-caps"] * bool(os.geteuid())]
    mount = 'mount -t tmpfs -o size=150m none "$0" && fallocate -l 150m "$0/filler" && exec "$@"'
    small_disk = [*own_mounts, "sh", "-c", mount, str(cache)]
    small_disk += ["setpriv", "--ambient-caps=-all", "--inh-caps=-all"]
    if subprocess.run([*small_disk, "true"], capture_output=True).returncode:
        missing("a mount namespace")
    site = Site(arena, ["greedy"], closes=TOMORROW)
    arena.env["XDG_CACHE_HOME"], arena.command = str(cache), [*small_disk, *arena.command]
    token = site.start().invite("ada")

    assert site.upload(token, C_BOT).status == 202
    site.organiser().move_deadline("now")
    wait_until(lambda: site.uploads(token)[0]["held"])
    assert "through no fault of yours" in site.ask("/bot.html", cookie=token).text
    wait_until(lambda: {"storage", "checks"} <= set(site.ask("/health").json["failing"]))
    assert (site.ask("/health").status, site.ask("/api/contest").json["phase"]) == (503, "closed")

    Path(f"/proc/{site.process.pid}/root{cache}/filler").unlink()
    site.reach("finished")
    assert (site.verdict(token)["state"], site.games_of("ada")) == ("passed", 2)
    site.stop()


@pytest.mark.slow
def test_a_final_with_too_few_bots_ends(arena):
    site = Site(arena, ["greedy", "./absent"])
    site.organiser().move_deadline("now")
    site.start()
    site.reach("finished")
    assert (site.standings()["games"], site.ask("/health").status) == (0, 200)
    site.stop()


def reopen(folder, new_seed=False):
    """What `serve` does first."""
    out = folder / "results/t.db"
    refuse_if_orphaned(out)
    tournament = as_contest(read_tournament(folder / "t.toml"))
    return Contest(tournament, out, Ledger(out), 10**6, new_seed)


def files_in(folder):
    found = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock")
    return {path: path.read_bytes() for path in found}


@pytest.fixture
def contest(arena):
    contest_file(arena, ["greedy"], closes=TOMORROW)
    contest = reopen(arena.folder)
    with contest.ledger.changing() as change:
        change.add_person("ada", "ada", {})
        change.add_upload("ada", arena.write("mine.zip", bot_zip()))
    return contest


LOSSES = {
    "emptied": lambda path: path.write_bytes(b""),
    "removed": Path.unlink,
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:-100]),
}


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("name", ["t.db", "t.db.site/ledger.db", "t.db.site/final.db"])
def test_a_lost_file_is_named_and_nothing_is_made_in_its_place(arena, contest, name, loss):
    LOSSES[loss](lost := arena.folder / "results" / name)
    before = files_in(arena.folder)
    with pytest.raises(ArenaError, match="Restore") as refusal:
        reopen(arena.folder)
    assert str(lost) in str(refusal.value) and files_in(arena.folder) == before


@pytest.mark.parametrize("name", ["t.db.site", "t.db.site/uploads"])
def test_a_lost_folder_is_refused(arena, contest, name):
    shutil.rmtree(arena.folder / "results" / name)
    with pytest.raises(InputError, match="Restore"):
        reopen(arena.folder)


def test_an_older_ledger_never_overwrites_a_later_upload(arena, contest):
    older = contest.ledger.path.read_bytes()

    def upload_and_forget(content):
        ledger = reopen(arena.folder).ledger
        with ledger.changing() as change:
            upload = change.add_upload("ada", arena.write("mine.zip", content))
        ledger.path.write_bytes(older)
        return ledger.path_of(upload)

    # One folder with no row is what a kill leaves, so only a second is refused.
    stored = [upload_and_forget(content) for content in (b"second", b"third")]
    assert [path.read_bytes() for path in stored] == [b"second", b"third"]
    with pytest.raises(InputError, match="Restore"):
        reopen(arena.folder)


def test_a_seed_changes_only_when_the_organiser_asks_and_that_is_logged(arena, contest):
    promised = contest.status
    contest.practice.write_bytes(b"")
    assert "--new-seed" in arena.refuses("serve", "t.toml", "--port", 0)
    now = reopen(arena.folder, new_seed=True).status
    assert now.seed_sha256 != promised.seed_sha256
    assert now.final_seed_sha256 == promised.final_seed_sha256
    assert "another seed" in contest.ledger.deeds()[0].what


def test_an_invitation_from_another_folder_reaches_the_site(site, arena):
    token = arena("invite", site.arena.folder / "t.toml", "from afar").stdout.strip()
    assert site.ask("/api/bots", token=token).json["name"] == "from afar"
    assert list(arena.folder.iterdir()) == []
