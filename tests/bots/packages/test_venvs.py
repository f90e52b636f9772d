"""Bots whose bot.toml names a virtual environment."""

import re
import shutil

import pytest

from tests.bots.packages.indexes import wheel_files
from tests.bots.packages.projects import as_a_worker, said_by, sent


@pytest.mark.parametrize("sandbox", ["required", "off"])
def test_same_source_with_different_environments_each_run_their_own(projects, sandbox):
    bots = [projects.with_venv(f"v{n}", "cards", cards=f"{n}.0") for n in (1, 2)]
    assert projects.seen(*bots, sandbox=sandbox) == ["cards==1.0", "cards==2.0"]
    assert len({bot.fingerprint for bot in projects.ready(*bots).bots.values()}) == 2


@pytest.mark.slow
@pytest.mark.parametrize("is_published", [True, False])
def test_bot_passes_check_and_submit_and_plays_without_its_environment(
    projects, index, arena, is_published
):
    index.wheel("cards", "2.0")
    if is_published:
        index.wheel("cards", "1.0")
    mine = projects.with_venv("mine", "cards loose", cards="1.0")
    next(mine.glob(".venv/lib/*/site-packages")).joinpath("loose.py").write_text("VERSION = 7")
    file = arena.tournament(["random"], file="club/t.toml")
    arena("check", "mine", "--for", file)
    arena("submit", "mine", "--to", file)
    shutil.rmtree(mine)

    entry = arena.folder / "club/entries/mine"
    assert any(entry.rglob("cards")) != is_published
    assert projects.seen(entry, sandbox="required") == ["cards==1.0 loose==7"]


def test_package_that_is_not_allowed_fails_check_as_it_fails_submit(projects, index, arena):
    projects.with_venv("mine", "cards", cards="1.0")
    file = arena.tournament(["random"], file="club/t.toml", limits={"packages": "none"})
    for words in (("check", "mine", "--for"), ("submit", "mine", "--to")):
        assert "cards, which is not allowed" in arena(*words, file, status=1).stdout


def test_environment_that_leads_outside_the_bot_fails_check_as_it_fails_submit(
    projects, index, arena
):
    mine = projects.with_venv("mine", "cards")
    outside = projects.write("outside", wheel_files("cards", "1.0"))
    next(mine.glob(".venv/lib/*/site-packages")).joinpath("cards.pth").write_text(f"{outside}\n")
    file = arena.tournament(["random"], file="club/t.toml")
    for words in (("check", "mine", "--for"), ("submit", "mine", "--to")):
        assert "No module named 'cards'" in arena(*words, file, status=1).stdout


def test_project_that_is_installed_as_editable_is_found_in_the_sandbox_and_once_submitted(
    projects, index, arena
):
    mine = projects.with_venv("mine", "cards")
    projects.write("mine", {"src/cards/__init__.py": "VERSION = 'own'"})
    next(mine.glob(".venv/lib/*/site-packages")).joinpath("cards.pth").write_text(f"{mine}/src\n")
    # Python 3.15 first logs that the path in the .pth file is not in the sandbox.
    (log,) = projects.seen(mine, sandbox="required")
    assert re.sub(r"^In .*cards\.pth: .* does not exist; .*\n", "", log) == "cards==own"
    arena("submit", "mine", "--to", arena.tournament(["random"], file="club/t.toml"))
    shutil.rmtree(mine)
    assert projects.seen(arena.folder / "club/entries/mine", sandbox="required") == ["cards==own"]


def test_worker_that_lacks_the_environment_fetches_its_versions(projects, index):
    index.wheel("cards"), index.wheel("cards", "2.0")
    field = projects.ready(mine := projects.with_venv("mine", "cards", cards="1.0"))
    bot = sent(field, "mine")
    shutil.rmtree(mine)
    assert said_by(as_a_worker(bot, field.limits)) == "cards==1.0"
