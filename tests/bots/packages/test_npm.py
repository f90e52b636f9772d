import json
import subprocess

import pytest

from tests.bots.packages.projects import from_npm
from tests.support import needs


def test_packages_and_theirs_are_fetched_once_for_every_bot_and_version(projects, index):
    index.npm("cards", dependencies={"@deck/suits": "^2"}), index.npm("@deck/suits", "2.1.0")
    first = projects.javascript("first", "cards", {"cards": "^1"}, devDependencies={"lint": "1"})
    expected = "cards@1.0.0 @deck/suits@2.1.0"
    assert projects.seen(first, sandbox="required") == [expected]

    asked = len(index.requests)
    module = {"bot.js": "import cards from 'cards'; console.log(cards); process.stdin.resume()"}
    second = projects.javascript("second", "", {"cards": "^1"}, module, type="module")
    assert projects.seen(second, sandbox="required") == [expected]
    assert len(index.requests) == asked

    index.stop()
    assert projects.seen(projects.javascript("first", "cards", {"cards": "^1"})) == [expected]


def test_lock_fixes_versions_and_the_registry_that_it_names_is_not_asked(
    projects, index, elsewhere
):
    index.npm("cards", dependencies={"suits": "^1"}), index.npm("suits")
    settings = {".npmrc": f"registry={elsewhere.url}\n"}
    bot = projects.javascript("bot", "cards", {"cards": "^1"}, settings)
    lock = projects.lock_with_npm(bot)
    assert index.url in lock.read_text()
    lock.write_text(lock.read_text().replace(index.url, elsewhere.url))
    index.npm("cards", "1.1.0"), index.npm("suits", "1.1.0")
    assert projects.seen(bot) == ["cards@1.0.0 suits@1.0.0"]
    assert elsewhere.requests == []


def test_package_with_another_hash_is_refused(projects, index):
    index.npm("cards")
    entry = {"version": "1.0.0", "integrity": f"sha512-{'A' * 86}=="}
    lock = {"package-lock.json": {"packages": {"node_modules/cards": entry}}}
    bot = projects.javascript("bot", "cards", {"cards": "^1"}, lock)
    assert "does not have the hash that its lock gives" in projects.refusal(bot)


def test_no_install_script_runs_even_if_the_machine_would_run_them(
    projects, index, tmp_path, monkeypatch
):
    monkeypatch.setenv("NPM_CONFIG_IGNORE_SCRIPTS", "false")
    stages = ("preinstall", "install", "postinstall", "prepare")
    scripts = dict.fromkeys(stages, f"touch {tmp_path / 'mark'}")
    index.npm("cards", scripts=scripts)
    settings = {".npmrc": "ignore-scripts=false\n"}
    bot = projects.javascript("bot", "cards", {"cards": "1"}, settings, scripts=scripts)
    assert projects.seen(bot) == ["cards@1.0.0"]
    assert not (tmp_path / "mark").exists()


def test_url_from_the_bot_is_refused_before_anything_is_asked(projects, index, elsewhere):
    bot = projects.javascript("bot", "cards", {"cards": elsewhere.npm("cards")})
    assert "takes cards from" in projects.refusal(bot)
    assert index.requests == elsewhere.requests == []


@pytest.mark.parametrize("kind", ["url", "git", "file"])
def test_package_that_depends_on_a_place_is_refused(projects, index, elsewhere, tmp_path, kind):
    scripts = {"prepare": f"touch {tmp_path / 'mark'}"}
    package = {"name": "suits", "version": "1.0.0", "scripts": scripts}
    folder = projects.write("suits", {"package.json": package, "index.js": ""})
    if kind == "git":
        needs("git")
        git = ["git", "-c", "user.name=A", "-c", "user.email=a@example.org"]
        for words in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Start"]):
            subprocess.run([*git, *words], cwd=folder, check=True, capture_output=True)
    places = {
        "url": elsewhere.npm("suits"),
        "git": f"git+file://{folder}",
        "file": f"file:{folder}",
    }
    index.npm("cards", dependencies={"suits": places[kind]})
    refusal = projects.refusal(projects.javascript("bot", "cards", {"cards": "1"}))
    assert "cards" in refusal and "only from this machine's registry" in refusal
    assert not (tmp_path / "mark").exists()
    assert elsewhere.requests == []


@pytest.mark.parametrize(("name", "version"), [("crads", "^1"), ("cards", "^9")])
def test_missing_package_or_version_is_named(projects, index, name, version):
    index.npm("cards")
    wanted = {name: version}
    assert f"it needs {name}@{version}," in projects.refusal(projects.javascript("b", name, wanted))


@pytest.mark.parametrize("is_from_git", [False, True])
def test_bot_that_brings_its_packages_fetches_none(projects, index, is_from_git):
    held = {"package.json": json.dumps({"version": "1.0.0"}), "index.js": "module.exports = 'own'"}
    brought = {f"node_modules/cards/{name}": text for name, text in held.items()}
    wanted = {"cards": "github:ada/cards" if is_from_git else "1"}
    assert projects.seen(projects.javascript("brings", "cards", wanted, brought)) == ["own"]
    assert index.requests == []


@pytest.mark.slow
def test_conflict_is_the_bots(projects, index):
    index.npm("cards", peerDependencies={"suits": "1"})
    index.npm("suits"), index.npm("suits", "2.0.0")
    refusal = projects.refusal(projects.javascript("bot", "", {"cards": "1", "suits": "2"}))
    assert "ERESOLVE" in refusal and 'peer suits@"1"' in refusal


def test_every_version_of_a_package_is_recorded(projects, index):
    index.npm("cards", dependencies={"suits": "1"}), index.npm("suits"), index.npm("suits", "2.0.0")
    versions = projects.fetch(from_npm("cards", "suits")).versions
    assert versions == {"cards": "1.0.0", "suits": "1.0.0, 2.0.0"}


@pytest.mark.slow
def test_package_that_bundles_its_own_is_fetched(projects, index):
    inner = {"node_modules/suits/package.json": '{"name": "suits", "version": "1.0.0"}'}
    index.npm("cards", files=inner, dependencies={"suits": "1"}, bundleDependencies=["suits"])
    assert projects.fetch(from_npm("cards")).versions == {"cards": "1.0.0", "suits": "1.0.0"}


@pytest.mark.slow
def test_address_in_a_packages_own_lock_is_not_asked(projects, index, elsewhere):
    entry = {"version": "1.0.0", "resolved": elsewhere.npm("suits"), "bundleDependencies": ["x"]}
    entry["dependencies"] = {"x": "1"}  # which has npm look inside it
    root = {"name": "cards", "version": "1.0.0", "dependencies": {"suits": "1"}}
    lock = {"lockfileVersion": 3, "packages": {"": root, "node_modules/suits": entry}}
    files = {"npm-shrinkwrap.json": json.dumps(lock)}
    index.npm("cards", files=files, dependencies={"suits": "1"}, _hasShrinkwrap=True)
    assert projects.ready(projects.javascript("bot", "", {"cards": "1"})).broken
    assert elsewhere.requests == []
