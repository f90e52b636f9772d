import numpy
import pytest

from arena.bots import cache
from tests.bots.packages.projects import from_pip


def test_packages_and_theirs_are_fetched_once_for_every_bot_and_version(projects, index):
    index.wheel("cards", requires=["suits>=2", "ranks; extra == 'more'", "x; extra == 'no'"])
    index.wheel("suits", "2.0", files={"suits/table.txt": "x" * 2_000_000})
    index.wheel("ranks", "3.0")
    first = projects.python("first", "cards suits ranks", "cards[more]\n")
    expected = "cards==1.0 suits==2.0 ranks==3.0"
    assert projects.seen(first, sandbox="required") == [expected]

    asked, size = len(index.requests), cache.size_of(cache.folder())[0]
    projects.python("first", "suits")
    manifest = {"pyproject.toml": '[project]\nname = "b"\ndependencies = ["Cards [more]"]'}
    second = projects.python("second", "cards", files=manifest)
    assert projects.seen(first, second, sandbox="required") == ["suits==2.0", "cards==1.0"]
    assert len(index.requests) == asked
    assert cache.size_of(cache.folder())[0] - size < 1_000_000

    index.stop()
    assert projects.seen(projects.python("first", "cards suits ranks")) == [expected]
    assert projects.told.count("Fetching cards.") == 1


@pytest.mark.slow
def test_lock_fixes_the_versions_of_what_is_needed_and_brings_nothing_else(projects, index):
    locked = {"cards": index.wheel("cards", requires=["suits"]), "suits": index.wheel("suits")}
    locked["linter"] = index.wheel("linter")
    index.wheel("cards", "2.0"), index.wheel("suits", "2.0")
    lock = "".join(
        f'[[package]]\nname = "{name}"\nversion = "1.0"\n'
        f'wheels = [{{url = "{url}", hash = "sha256:{index.sha256(url)}"}}]\n'
        for name, url in locked.items()
    )
    files = {"pyproject.toml": '[project]\ndependencies = ["cards"]', "uv.lock": lock}
    bot = projects.python("bot", "cards suits", files=files)
    assert projects.seen(bot) == ["cards==1.0 suits==1.0"]
    assert not any("linter" in path for path in index.requests)


def test_wheel_with_another_hash_is_refused(projects, index):
    index.wheel("cards")
    bot = projects.python("bot", "cards", f"cards==1.0 \\\n    --hash=sha256:{'0' * 64}\n")
    assert "cards 1.0 does not have the hash" in projects.refusal(bot)


@pytest.mark.slow
def test_source_package_is_named_and_never_built(projects, index, tmp_path):
    index.sdist("cards", "1.0", f"open({str(tmp_path / 'mark')!r}, 'w')")
    bot = projects.python("bot", "cards", "--no-binary :all:\ncards\n")
    refusal = projects.refusal(bot)
    assert "it needs cards" in refusal and "only as source" in refusal
    assert not (tmp_path / "mark").exists()


@pytest.mark.parametrize("kind", ["source", "wheel"])
def test_package_that_depends_on_a_url_is_refused_and_runs_nothing(
    projects, index, elsewhere, tmp_path, kind
):
    code = f"open({str(tmp_path / 'mark')!r}, 'w')"
    url = elsewhere.sdist("suits", "1.0", code) if kind == "source" else elsewhere.wheel("suits")
    index.wheel("cards", requires=[f"suits @ {url} ; python_version >= '3'"])
    assert "by its URL" in projects.refusal(projects.python("bot", "cards", "cards"))
    assert not (tmp_path / "mark").exists()
    assert elsewhere.requests == []


def test_bots_index_settings_are_ignored_and_its_packages_start_up_code_waits(
    projects, index, elsewhere, tmp_path
):
    hook = f"import os; os.mkdir({str(tmp_path / 'mark')!r})\n"
    index.wheel("cards", files={"cards.pth": hook})
    url = elsewhere.wheel("cards", "2.0")
    simple = f"{elsewhere.url}/simple"
    options = f"-i {simple}\n--extra-index-url={simple}\n-f {url}\ncards\n"
    files = {
        "pip.conf": f"[global]\nindex-url = {simple}\n",
        "pyproject.toml": f'[[tool.uv.index]]\nurl = "{simple}"\ndefault = true\n',
        "setup.py": hook,
    }
    bot = projects.python("bot", "cards", options, files)
    assert "--extra-index-url and -f in requirements.txt" in projects.ready(bot).notes_on("bot")[0]
    assert not (tmp_path / "mark").exists()
    assert projects.seen(bot) == ["cards==1.0"]
    assert (tmp_path / "mark").exists()

    direct = projects.python("direct", "cards", f"cards @ {url}")
    assert "only from this machine's index" in projects.refusal(direct)
    assert elsewhere.requests == []


def test_missing_version_is_named_with_those_that_there_are(projects, index):
    index.wheel("cards", requires=["suits>=9"]), index.wheel("suits", "1.5")
    refusal = projects.refusal(projects.python("bot", "cards", "cards"))
    assert "it needs suits>=9" in refusal and "It has 1.5." in refusal


def test_package_for_another_system_is_not_fetched(projects, index):
    assert not projects.ready(projects.python("bot", "", "cards; sys_platform == 'win32'")).broken
    assert index.requests == [] and not any("Fetching" in line for line in projects.told)


def test_locked_version_that_is_missing_is_named(projects, index):
    index.wheel("cards")
    bot = projects.python("bot", "cards", "cards\n-c pins.txt", {"pins.txt": "cards==0.9"})
    assert "cards==0.9" in projects.refusal(bot).splitlines()[0]


def test_conflict_is_the_bots(projects, index):
    index.wheel("cards", requires=["suits<2"]), index.wheel("suits"), index.wheel("suits", "2.0")
    refusal = projects.refusal(projects.python("bot", "cards", "cards\nsuits==2.0"))
    assert "the versions conflict" in refusal and "cards 1.0 depends on suits<2" in refusal


def test_url_that_only_an_unused_extra_names_is_no_obstacle(projects, index, elsewhere):
    index.wheel("cards", requires=[f"suits @ {elsewhere.wheel('suits')} ; extra == 'more'"])
    assert projects.fetch(from_pip("cards")).versions == {"cards": "1.0"}
    assert elsewhere.requests == []


@pytest.mark.slow
def test_numpy_from_this_machines_own_index(projects):
    code = "import numpy, sys\nprint(numpy.arange(5).sum(), numpy.__file__)\nsys.stdin.read()"
    bot = projects.write("bot", {"bot.py": code, "requirements.txt": "numpy>=2,<3"})
    total, file = projects.seen(bot, sandbox="required")[0].split()
    assert total == "10"
    assert file.startswith("/packages/") and file != numpy.__file__
