"""A listed package that the index has only for other systems is left out, and nothing else is."""

import platform
import sys

import pytest

from arena.bots.packages.environments import NotAllowed
from arena.bots.packages.needs import CannotFetch
from tests.bots.packages.projects import from_npm, from_pip

WINDOWS = "cp311-cp311-win_amd64"
HERE = f"{'macosx_11_0' if sys.platform == 'darwin' else 'manylinux2014'}_{platform.machine()}"


@pytest.mark.slow
def test_freeze_from_windows_loses_only_what_is_for_windows(projects, index):
    index.wheel("cards"), index.wheel("wmi", requires=["pywin32"])
    index.wheel("pywin32", "306", tag=WINDOWS)
    index.wheel("pywinpty", tag=WINDOWS), index.sdist("pywinpty", "1.0", "")
    index.wheel("pywinpty", "0.1")  # as many began, before they had compiled parts
    bot = projects.python("bot", "cards", "cards==1.0\npywin32==306\npywinpty==1.0\nWMI==1.0")
    assert projects.seen(bot) == ["cards==1.0"]
    (needs,) = projects.ready(bot).prepared["bot"].recipe.needs
    assert needs.chosen.versions == {"cards": "1.0", "wmi": "1.0"}
    assert needs.chosen.left_out == ["pywin32", "pywinpty"]


def test_all_that_it_lists_may_be_left_out(projects, index):
    index.wheel("pywin32", tag=WINDOWS)
    installed = projects.fetch(from_pip("pywin32"))
    assert (installed.versions, installed.left_out) == ({}, ["pywin32"])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("absent", "Check the spelling"),
        ("source", "only as source"),
        ("old", "other versions of Python"),
        ("wrapper", "only for other systems"),
    ],
)
def test_any_other_package_that_cannot_be_had_is_an_error(projects, index, name, advice):
    index.sdist("source", "1.0", "")
    index.wheel("old", tag=WINDOWS), index.wheel("old", tag=f"cp36-cp36m-{HERE}")
    index.wheel("wrapper", requires=["unlisted"]), index.wheel("unlisted", tag=WINDOWS)
    index.wheel("pywin32", tag=WINDOWS)
    with pytest.raises(CannotFetch, match=advice):
        projects.fetch(from_pip("pywin32", name))


@pytest.mark.slow
def test_version_that_lacks_the_wheel_that_others_have_is_an_error(projects, index):
    index.wheel("cards", tag=f"py3-none-{HERE}"), index.wheel("cards", "2.0", tag=WINDOWS)
    assert "it needs cards==2.0" in projects.refusal(projects.python("bot", "", "cards==2.0"))


@pytest.mark.slow
def test_list_of_allowed_packages_does_not_count_what_is_left_out(projects, index):
    index.wheel("cards"), index.wheel("solver"), index.wheel("pywin32", tag=WINDOWS)
    installed = projects.fetch(from_pip("cards", "pywin32"), packages=("cards",))
    assert (installed.versions, installed.left_out) == ({"cards": "1.0"}, ["pywin32"])
    with pytest.raises(NotAllowed, match="asks for solver, which"):
        projects.fetch(from_pip("cards", "pywin32", "solver"), packages=("cards",))


@pytest.mark.slow
def test_npm_leaves_out_a_listed_package_but_not_one_that_a_package_needs(projects, index):
    index.npm("cards"), index.npm("fsevents", os=["aix"]), index.npm("@big/iron", cpu=["s390x"])
    installed = projects.fetch(from_npm("cards", "fsevents", "@big/iron"))
    assert installed.versions == {"cards": "1.0.0"}
    assert installed.left_out == ["@big/iron", "fsevents"]
    index.npm("watcher", dependencies={"fsevents": "1"})
    with pytest.raises(CannotFetch, match="Unsupported platform for fsevents"):
        projects.fetch(from_npm("watcher", "fsevents"))
