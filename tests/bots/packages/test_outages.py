"""The trouble of an index, or of this machine, is never a bot's."""

import pickle

import pytest

from arena.bots import cache
from arena.bots.packages.needs import CannotFetch
from arena.errors import HostError
from tests.bots.packages.projects import from_npm, from_pip


@pytest.fixture(autouse=True)
def impatient(index, monkeypatch):
    """Give the index a password, which no message may hold, and wait little between tries."""
    address = index.url.replace("//", "//organiser:hunter2@")
    monkeypatch.setenv("PIP_INDEX_URL", f"{address}/simple")
    monkeypatch.setenv("npm_config_registry", address)
    monkeypatch.setenv("PIP_RESUME_RETRIES", "0")


def trouble(environments, needs):
    with pytest.raises(HostError) as raised:
        environments.get(needs)
    message = str(pickle.loads(pickle.dumps(raised.value)))
    assert "hunter2" not in message and "127.0.0.1" not in message
    assert not list(cache.folder().rglob("installed.json"))
    return message


@pytest.mark.slow
@pytest.mark.parametrize("fault", [401, 429, 503, "stall", "cut"])
@pytest.mark.parametrize(
    ("needing", "path"),
    [(from_pip, "/simple/"), (from_pip, "/files/"), (from_npm, "/cards"), (from_npm, "/files/")],
)
def test_index_that_fails(projects, index, monkeypatch, needing, path, fault):
    if fault == "stall":
        monkeypatch.setenv("PIP_TIMEOUT", "0.3")
        monkeypatch.setenv("npm_config_fetch_timeout", "300")
    index.wheel("cards"), index.npm("cards")
    index.faults[path] = fault
    message = trouble(projects.environments(), needing("cards"))
    assert "no fault of a bot's" in message
    assert isinstance(fault, str) or str(fault) in message


@pytest.mark.parametrize("needing", [from_pip, from_npm])
def test_file_that_the_index_lists_and_lacks(projects, index, needing):
    index.wheel("cards"), index.npm("cards")
    index.faults["/files/"] = 404
    assert "404" in trouble(projects.environments(), needing("cards"))


@pytest.mark.parametrize("needing", [from_pip, from_npm])
def test_index_that_is_not_listening(projects, index, needing):
    index.stop()
    assert "no fault of a bot's" in trouble(projects.environments(), needing("cards"))


def test_index_that_speaks_no_tls(projects, index, monkeypatch):
    monkeypatch.setenv("PIP_INDEX_URL", f"{index.url.replace('http', 'https')}/simple")
    assert "no fault of a bot's" in trouble(projects.environments(), from_pip("cards"))


def test_index_that_is_a_missing_folder(projects, monkeypatch, tmp_path):
    monkeypatch.setenv("PIP_INDEX_URL", (tmp_path / "simple").as_uri())
    assert "is not there" in trouble(projects.environments(), from_pip("cards"))
    (tmp_path / "simple").mkdir()
    with pytest.raises(CannotFetch, match="Check the spelling"):
        projects.fetch(from_pip("cards"))


def test_one_of_two_indexes_failing_does_not_change_the_version(
    projects, index, elsewhere, monkeypatch
):
    monkeypatch.setenv("PIP_EXTRA_INDEX_URL", f"{elsewhere.url}/simple")
    index.wheel("cards"), index.wheel("suits"), elsewhere.wheel("cards", "2.0")
    elsewhere.faults["/cards"] = 403
    assert "403" in trouble(projects.environments(), from_pip("cards", "suits"))
    elsewhere.faults.clear()
    assert projects.fetch(from_pip("cards", "suits")).versions == {"cards": "2.0", "suits": "1.0"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("path", "fault"), [("/fast", 503), ("/files/fast", 503), ("/files/fast", "cut")]
)
def test_optional_package_is_not_lost_to_an_outage(projects, index, path, fault):
    index.npm("cards", optionalDependencies={"fast": "1", "unpublished": "1"}), index.npm("fast")
    index.faults[path] = fault
    trouble(projects.environments(), from_npm("cards"))
    index.faults.clear()
    assert projects.fetch(from_npm("cards")).versions == {"cards": "1.0.0", "fast": "1.0.0"}


@pytest.mark.slow
def test_failed_index_is_asked_once_and_what_is_kept_is_still_used(projects, index):
    index.wheel("cards"), index.npm("suits")
    environments = projects.environments()
    kept = environments.get(from_pip("cards"))
    index.faults["/simple/"] = 401
    for name in ("suits", "ranks"):
        with pytest.raises(HostError):
            environments.get(from_pip(name))
    assert not any("ranks" in path for path in index.requests)
    assert environments.get(from_pip("cards")) == kept
    assert environments.get(from_npm("suits")).installed.versions == {"suits": "1.0.0"}


def test_missing_node(projects, monkeypatch, tmp_path):
    needs = from_npm("cards")
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "needs `node`" in trouble(projects.environments(), needs)


def test_full_disk(projects, monkeypatch):
    monkeypatch.setattr(cache, "_LEAST_FREE_BYTES", 2**70)
    assert "disk is full" in trouble(projects.environments(), from_pip("cards"))
