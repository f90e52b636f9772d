"""A revision covers all that plays, and the host's trouble is never part of a result."""

import csv
from datetime import UTC, datetime, timedelta

import pytest
from msgspec.structs import replace

from arena.bots.packages.environments import Environments
from arena.check.examination import check_bot
from arena.executors.executor import Hosting
from arena.results.store.reader import open_results
from arena.tournament.config.file import read_tournament
from arena.tournament.play import play_tournament
from tests.bots.packages.conftest import index, projects  # noqa: F401
from tests.bots.packages.projects import python_bot
from tests.site.hosting import BOT, Site, zipped
from tests.site.test_losses import C_BOT, lose_the_compilers
from tests.support import wait_until

# ruff: noqa: F811


def imported(path, name):
    """What the bot said that it had imported, in the games that count."""
    with open_results(path) as results:
        return {
            trail.log.partition("\n")[0]
            for record in results.records()
            for seat, trail in record.trails.items()
            if record.key.seats(results.terms.layout)[seat] == name and trail.log
        }


def lose_the_cache(arena):
    arena("cache", "--prune", "--older-than", 0)


@pytest.mark.slow
def test_an_unpinned_package_stays_as_it_played_until_the_results_start_over(
    arena, index, projects
):
    def run(*flags):
        notes = arena("run", file, "--jobs", 1, *flags).stderr
        return notes, imported(arena.folder / "results/t.db", "ana")

    index.wheel("brain", "1.0")
    projects.python("ana", "brain", "brain")
    file = arena.tournament(["ana", "random"])
    run()
    index.wheel("brain", "2.0"), lose_the_cache(arena)
    notes, versions = run("--games", 4)
    assert "Played 2 games, and kept 2 " in notes and versions == {"brain==1.0"}
    assert run("--fresh")[1] == {"brain==2.0"}


@pytest.mark.slow
def test_a_stored_version_that_the_index_has_lost_is_not_the_bots_fault(arena, index, projects):
    index.wheel("brain", "1.0")
    projects.python("ana", "brain", "brain")
    file = arena.tournament(["ana", "random", "greedy"])
    arena("run", file, "--jobs", 1)
    before = arena.json("standings")
    index.forget("brain"), index.wheel("brain", "2.0"), lose_the_cache(arena)
    assert "can't be fetched again" in arena("run", file, "--skip-broken", status=1).stderr
    assert arena.json("standings") == before


@pytest.mark.slow
def test_a_final_plays_the_versions_that_the_contest_played(arena, index, projects):
    index.wheel("brain", "1.0")
    site = Site(arena, ["random"], closes=datetime.now(UTC) + timedelta(days=1)).start()
    files = {"bot.py": python_bot("brain"), "requirements.txt": "brain"}
    site.upload(site.invite("ana"), zipped(files))
    site.after_games(2)
    site.stop()
    index.wheel("brain", "2.0"), lose_the_cache(arena)
    site.organiser().move_deadline("now")
    site.start().reach("finished")
    site.stop()
    assert imported(arena.folder / "results/t.final.db", "ana") == {"brain==1.0"}


class Notes(list):
    warn = list.append

    def update(self, done, total):
        pass


@pytest.mark.slow
def test_a_package_that_was_left_out_is_said_with_every_result(arena, index, projects, monkeypatch):
    def get(self, needs, usual=Environments.get):
        found = usual(self, needs)
        return found._replace(installed=replace(found.installed, left_out=["pywin32"]))

    monkeypatch.setattr(Environments, "get", get)
    index.wheel("brain")
    projects.python("entries/ana", "brain", "brain")
    file = arena.tournament(["random", "entries/*"], format="panel")
    settings, notes = read_tournament(arena.folder / file), Notes()
    play_tournament(settings, arena.folder / "results/t.db", Hosting(1), notes)

    said = "It plays without pywin32"
    assert any(note.startswith(f"ana: {said}") for note in notes)
    report = check_bot(
        settings.entries[1], settings.rules, settings.clock, settings.limits, [], print
    )
    assert said in report.steps[0].warning
    for format in ("table", "markdown"):
        assert f"ana: {said}" in arena("standings", "--format", format).stdout
    rows = arena.json("standings")["standings"]
    assert {row["name"]: row["left_out"] for row in rows} == {"ana": ["pywin32"], "random": []}
    rows = csv.DictReader(arena("standings", "--format", "csv").stdout.splitlines())
    assert {row["name"]: row["left_out"] for row in rows} == {"ana": "pywin32", "random": ""}
    (row,) = csv.DictReader(arena("contest", "marks", file).stdout.splitlines())
    assert row["status"] == "ranked" and said in row["why"]
    arena("report", "--names")
    pages = [page for page in (arena.folder / "report").rglob("*.html") if said in page.read_text()]
    assert {page.stem for page in pages} == {"index", "ana"}


@pytest.mark.parametrize("how", ["command", "variant"])
def test_an_undeclared_output_is_pointed_out_and_declaring_it_loses_no_game(arena, how):
    log = arena.write("seen.txt", "")
    arena.write("mine/bot.py", f"import os\nopen(os.environ['SEEN'], 'a').write('x')\n{BOT}")
    bot = {
        "command": {"command": "python3 bot.py", "dir": "mine", "env": {"SEEN": "../seen.txt"}},
        "variant": {"path": f"SEEN={log} ./mine"},
    }[how] | {"name": "mine"}

    def run(**keys):
        return arena("run", arena.tournament([bot | keys, "random"]), "--jobs", 1).stderr

    assert "seen.txt changed during this run" in (notes := run()) and "outputs = " in notes
    assert "seen.txt changed since" in (notes := run()) and "Played 2 games, and kept 0 " in notes
    notes = run(outputs=["../seen.txt" if how == "command" else "seen.txt"])
    assert "Played 0 games, and kept 2 " in notes and "changed" not in notes


def test_outputs_may_not_hold_the_bot_itself(arena):
    bot = {"command": "python3 bot.py", "outputs": ["."]}
    assert "no change to the bot" in arena.refuses("run", arena.tournament([bot, "random"]))


def test_a_missing_compiler_stops_a_run_even_with_skip_broken(arena):
    arena.write("ada.zip", C_BOT)
    lose_the_compilers(arena)
    file = arena.tournament(["random", "greedy", "ada.zip"])
    assert "ada: `cc` is not on PATH" in arena("run", file, "--skip-broken", status=1).stderr
    assert not (arena.folder / "results/t.db").exists()


@pytest.mark.slow
def test_on_a_site_the_hosts_trouble_holds_only_the_bot_that_met_it(arena):
    arena.write("entries/ada.zip", C_BOT)
    site = Site(arena, ["entries/*", "random", "greedy"])
    lose_the_compilers(arena)
    token = site.start().invite("bo")
    standings = site.after_games(2)
    assert [each["name"] for each in standings["unranked"]] == ["ada"]
    site.upload(token, C_BOT)
    wait_until(lambda: site.uploads(token)[0]["held"])
    for page in ("/", "/api/standings", "/bot.html"):
        assert "PATH" not in site.ask(page, cookie=token).text
    site.stop()
    assert "`cc` is not on PATH" in site.log
