"""Reading manifests and lock files. Nothing is fetched."""

import json
import sys

import pytest

from arena.bots.packages import python_manifests
from arena.bots.packages.npm import npm_needs
from arena.bots.toolchains import ARENA_PYTHON
from arena.errors import InputError

pytestmark = pytest.mark.quick

HASH = "ab" * 32
PROJECT = '[project]\nname = "mine"\ndependencies = ["cards"]\n'
HERE = "{}.{}".format(*sys.version_info)


def needs_of(folder):
    return npm_needs(folder, {}, with_dev=False)


def python_needs(projects, files):
    folder = projects.write("bot", files)
    return python_manifests.python_needs(folder, folder, ARENA_PYTHON, [])


def spelled(requirements):
    return [(str(each), *each.hashes) for each in requirements]


@pytest.mark.parametrize(
    "files",
    [
        {"requirements.txt.txt": "card-deck==1.0"},
        {"requirements.txt.txt": "old==1.0", "requirements.txt": "card-deck==1.0"},
        {"requirements.txt": "Card_Deck==1.0\r\n".encode("utf-16")},
        {"requirements.txt": "# für Zoë\r\ncard-deck==1.0\r\n".encode("cp1252")},
        {"Requirements.txt": "\ufeff# mine\n\ncard.deck == 1.0  # why\n-e .\npkg-resources==0.0.0"},
        {"requirements.txt": "card-deck==1.0\npywin32==306; sys_platform == 'win32'"},
        {"requirements.txt": "-r deps\\a.txt", "deps/a.txt": "card-deck==1.0\n-r a.txt"},
        {"pyproject.toml": '[project]\ndependencies = ["card-deck==1.0"]\n[dependency-groups]\n'
                           'dev = ["lint"]'},
        {"pyproject.toml": '[tool.poetry.dependencies]\npython = "^3.9"\ncard-deck = "1.0"\n'
                           'old = {version = "*", python = "<3.8"}'},
        {"pyproject.toml": '[tool.setuptools.dynamic]\ndependencies = {file = ["deps.in"]}',
         "deps.in": "card-deck==1.0"},
        {"setup.py": "from setuptools import setup\nsetup(install_requires=['card-deck==1.0'])"},
        {"setup.cfg": "[options]\ninstall_requires =\n    card-deck==1.0\n"},
        {"Pipfile": '[packages]\ncard-deck = "==1.0"\n[dev-packages]\nlint = "*"'},
        {"Pipfile": '[packages]\ncard-deck = {version = "==1.0", os_name = "== \'posix\'"}\n'
                    'pywin32 = {version = "*", sys_platform = "== \'win32\'"}\n'
                    'old = {version = "*", markers = "python_version < \'3\'"}'},
        {"pyproject.toml": '[tool.poetry.dependencies]\npywin32 = {version = "*", platform = '
                           '"win32"}\ncard-deck = {version = "1.0", python = "2.7 || ^3.9"}'},
        {"requirements.txt": "# frozen in C:\\bots\\\ncard-deck==1.0"},
        {"requirements.txt": "-e .  # in C:\\bots\\\ncard-\\\ndeck==1.0"},
        {"requirements.txt": "card-deck==1.0\ncards @ file:///c ; os_name == 'nt'"},
        {"setup.cfg": "[options]\ninstall_requires = file: a.in, b.in", "a.in": "",
         "b.in": "card-deck==1.0"},
        {"setup.py": "setup(install_requires='card-deck==1.0')"},
        {"setup.py": "setup(install_requires=read())", "requirements.txt": "card-deck==1.0"},
        *({"requirements.txt": "-e .[M_L]"} | extras for extras in (
            {"pyproject.toml": '[project]\nname = "mine"\n[project.optional-dependencies]\n'
                               'm-l = ["mine[deep]"]\ndeep = ["card-deck==1.0"]\ndev = ["lint"]'},
            {"pyproject.toml": '[tool.poetry.dependencies]\nlint = {optional = true}\n'
                               'card-deck = {version = "1.0", optional = true}\n'
                               '[tool.poetry.extras]\nm-l = ["card_deck"]'},
            {"setup.cfg": "[options.extras_require]\nm-l = card-deck==1.0\ndev = lint"},
            {"setup.py": "setup(extras_require={'m-l': ['card-deck==1.0'], 'dev': ['lint']})"})),
        {"Pipfile": '[packages]\nmine = {path = ".", extras = ["ml"]}',
         "setup.py": "setup(extras_require={'ml': ['card-deck==1.0']})"},
    ],
)  # fmt: skip
def test_ways_of_asking_for_one_python_package(projects, files):
    needs = python_needs(projects, files)
    assert spelled(needs.wanted) == [("card-deck==1.0",)]


@pytest.mark.parametrize(
    ("poetry", "pip"),
    [("^1.2.3", "<2.0.0,>=1.2.3"), ("^0.2.3", "<0.3.0,>=0.2.3"), ("~1.2.3", "<1.3.0,>=1.2.3"),
     ("1.2.*", "==1.2.*"), (">= 1, < 3", "<3,>=1"), ("*", ""), ("^1.0 || ^3.0", "<4.0,>=3.0"),
     (">=1,!=1.5", "!=1.5,>=1")],
)  # fmt: skip
def test_poetrys_ranges(projects, poetry, pip):
    files = {"pyproject.toml": f'[tool.poetry.dependencies]\ncards = "{poetry}"'}
    assert python_needs(projects, files).wanted[0].versions == pip


@pytest.mark.parametrize(
    "files",
    [
        {"requirements.txt": "-c pins.txt", "pins.txt": f"cards==1.0 --hash=sha256:{HASH}"},
        {"poetry.lock": '[[package]]\nname = "Cards"\nversion = "1.0"\n'
                        f'files = [{{file = "cards.whl", hash = "sha256:{HASH}"}}]'},
        {"pdm.lock": "".join(f'[[package]]\nname = "cards"\nversion = "1.0"\n{extras}\n'
                             f'files = [{{file = "cards.whl", hash = "sha256:{HASH}"}}]\n'
                             for extras in ("", 'extras = ["more"]'))},
        {"pylock.toml": 'lock-version = "1.0"\ncreated-by = "pdm"\ndefault-groups = ["default"]\n'
                        '[[packages]]\nname = "cards"\nversion = "1.0"\n'
                        'marker = "\'default\' in dependency_groups"\nwheels = [{path = '
                        f'"cards-1.0-py3-none-any.whl", hashes = {{sha256 = "{HASH}"}}}}]'},
        {"Pipfile.lock": {"default": {"cards": {"version": "==1.0",
                                                "hashes": [f"sha256:{HASH}"]},
                                      "pywin32": {"version": "*"}}}},
        {"uv.lock": "".join(
            f'[[package]]\nname = "cards"\nversion = "{version}"\n'
            f"resolution-markers = [\"python_full_version {sign} '{HERE}'\"]\n"
            f'wheels = [{{hash = "sha256:{HASH}"}}]\n'
            for version, sign in (("0.9", "<"), ("1.0", ">=")))},
    ],
)  # fmt: skip
def test_ways_of_locking_one_python_package(projects, files):
    needs = python_needs(projects, {"pyproject.toml": PROJECT} | files)
    assert spelled(needs.pins) == [("cards==1.0", HASH)]


@pytest.mark.parametrize(
    ("file", "text", "problem"),
    [
        *(("requirements.txt", line, "only from this machine's index") for line in (
            "git+https://example.org/cards.git", "cards @ file:///cards", "./cards", "-e ../cards",
            "cards-1.0-py3-none-any.whl", "https://example.org/cards.zip")),
        ("requirements.txt", "-r ../../../label", "no such file"),
        ("requirements.txt", "-r https://example.org/more.txt", "no such file"),
        ("requirements.txt", "pip install cards", "is not a requirement"),
        ("pyproject.toml", PROJECT + '[tool.uv.sources]\ncards = {path = "c"}', "only from"),
        ("pyproject.toml", '[tool.poetry.dependencies]\ncards = {git = "c"}', "only from"),
        ("pyproject.toml", '[project]\ndependencies = "cards"', "not in the form"),
        ("pyproject.toml", '[project]\ndynamic = ["dependencies"]', "List them in requirements"),
        ("requirements.txt", "cards; os_name ~= 'posix'", "can't be evaluated"),
        ("Pipfile", '[packages]\ncards = {sys_platform = "linux"}', "can't be evaluated"),
        ("setup.cfg", "[options]\ninstall_requires = file: ../label", "no such file"),
        *(("setup.py", code, "List them in requirements.txt") for code in (
            "setup(install_requires=NEEDS)", "setuptools.setup(**facts)",
            "print 'old'\nsetup(install_requires=['cards'])")),
    ],
)  # fmt: skip
def test_python_manifest_that_cannot_be_honoured(projects, file, text, problem):
    with pytest.raises(InputError, match=problem) as raised:
        python_needs(projects, {file: text})
    assert file in str(raised.value)


def test_own_extra_that_is_not_there_is_an_error(projects):
    with pytest.raises(InputError, match="own extra `ml`"):
        python_needs(projects, {"requirements.txt": "-e .[ml]", "pyproject.toml": PROJECT})


@pytest.mark.parametrize(
    "files",
    [
        {"setup.py": "setup(name='mine')  # no install_requires"},
        {"setup.py": "setup(install_requires=read())", "requirements.txt": "# none\n"},
        {"requirements.txt": "cards; sys_platform == 'win32'"},
    ],
)
def test_ways_of_needing_no_python_package(projects, files):
    assert python_needs(projects, files) is None


PLACES = ["https://example.org/c.tgz", "git+ssh://git@example.org/c.git", "github:ada/c", "ada/c"]
PLACES += ["file:../c", "../c", "..", "~/c", "c.tgz", "link:c", "workspace:*", "npm:c@file:c"]


@pytest.mark.parametrize("place", PLACES)
def test_place_is_refused_wherever_npm_would_find_it(projects, place):
    def locked(entry):
        return {"package-lock.json": {"packages": {"node_modules/cards": entry}}}

    wanted = {"cards": "1"}
    old_lock = {"package-lock.json": {"dependencies": {"cards": {"version": place}}}}
    bots = [
        projects.javascript("direct", "", {"cards": place}),
        projects.javascript("optional", "", {}, optionalDependencies={"cards": place}),
        projects.javascript("override", "", wanted, overrides={"cards": {"suits": place}}),
        projects.javascript("old", "", wanted, old_lock),
        projects.javascript("source", "", wanted, locked({"version": "1.0.0", "resolved": place})),
        projects.javascript(
            "inner", "", wanted, locked({"version": "1.0.0", "dependencies": {"suits": place}})
        ),
    ]
    for bot in bots:
        with pytest.raises(InputError, match="only from this machine's registry"):
            needs_of(bot)


def test_npm_6s_lock_is_read_as_a_newer_one_is(projects):
    suits = {"version": "2.0.0", "integrity": "sha512-AA=="}
    cards = {"version": "1.0.0", "requires": {"suits": "2"}, "dependencies": {"suits": suits}}
    old = {"dependencies": {"cards": cards, "lint": {"version": "1.0.0", "dev": True}}}
    bot = projects.javascript("bot", "", {"cards": "1"}, {"package-lock.json": old})
    assert json.loads(needs_of(bot).lock)["packages"] == {
        "": {},
        "node_modules/cards": {"version": "1.0.0", "dependencies": {"suits": "2"}},
        "node_modules/cards/node_modules/suits": suits,
    }


@pytest.mark.parametrize("place", ["../cards", "node_modules/../../cards", "/cards", "lib/cards"])
def test_lock_cannot_put_a_package_outside_node_modules(projects, place):
    lock = json.dumps({"packages": {place: {"name": "cards", "version": "1.0.0"}}})
    with pytest.raises(InputError, match="only from this machine's registry"):
        needs_of(projects.javascript("b", "", {"cards": "1"}, {"package-lock.json": lock}))


@pytest.mark.parametrize(
    "files",
    [
        {"yarn.lock": 'cards@^1.0.0, cards@^1.1.0:\n  version "1.2.0"\n'},
        {"yarn.lock": '"cards@npm:^1.1.0":\n  version: 1.2.0\n'},
        {"pnpm-lock.yaml": "dependencies:\n  cards:\n    specifier: ^1.1.0\n    version: 1.2.0\n"},
    ],
)
def test_yarn_and_pnpm_fix_the_versions_of_direct_dependencies(projects, files):
    bot = projects.javascript("bot", "", {"cards": "^1.1.0"}, files)
    assert needs_of(bot).wanted == {"cards": "1.2.0"}


def test_pnpm_fixes_the_version_of_an_alias(projects):
    lock = "dependencies:\n  deck:\n    specifier: npm:cards@^1\n    version: cards@1.2.0\n"
    bot = projects.javascript("bot", "", {"deck": "npm:cards@^1"}, {"pnpm-lock.yaml": lock})
    assert needs_of(bot).wanted == {"deck": "npm:cards@1.2.0"}


def test_build_tools_are_added_unless_they_are_listed(projects):
    bot = projects.javascript("bot", "", {}, devDependencies={"typescript": "4"})
    assert needs_of(bot) is None
    needs = npm_needs(bot, {"typescript": "5", "esbuild": "1"}, with_dev=True)
    assert needs.for_build == {"typescript": "4", "esbuild": "1"}
