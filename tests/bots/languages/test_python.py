import pytest

from tests.bots.languages.support import cases, follow_the_advice, main_of, python, who_plays

NAME = 'NAME = "the bot"\n'
SETUP = 'from setuptools import setup\nsetup(name="mine")\n'
TRAIN = 'import agent\nif __name__ == "__main__":\n    print("trained")\n'
PYPROJECT = '[project]\nname = "my-bot"\nversion = "1.2"\n'
TEST = "import unittest\nclass T(unittest.TestCase): pass\nunittest.main()\n"


def importing(line, **more):
    return python("NAME", line, **more)


@cases({
    "src": ({
        "src/main.py": importing("from cards import NAME"), "src/cards.py": NAME,
        "tests/test_cards.py": TEST, "requirements.txt": "",
    }, "src/main.py"),
    "a package in src": ({
        "src/mine/__init__.py": "", "src/mine/cards.py": NAME, "pyproject.toml": PYPROJECT,
        "src/mine/play.py": importing("from mine.cards import NAME"),
    }, "src/mine/play.py"),
    "a script that uses src as a package": ({
        "main.py": importing("from src.cards import NAME"), "src/cards.py": NAME,
    }, "main.py"),
    "a script for a package in src": ({
        "main.py": "from mine import main\nmain()\n", "src/mine/__init__.py": python(tail=""),
    }, "main.py"),
    "relative imports": ({
        "mine/__init__.py": "", "mine/cards.py": NAME, "setup.py": SETUP,
        "mine/__main__.py": importing("from .cards import NAME"),
    }, "mine/__main__.py"),
    "a subpackage": ({
        "mine/__init__.py": "", "mine/cards.py": NAME, "mine/ai/__init__.py": "",
        "mine/ai/bot.py": importing("from ..cards import NAME"), "setup.py": SETUP,
    }, "mine/ai/bot.py"),
    "a package with no __init__": ({
        "mine/cards.py": NAME, "mine/ai/bot.py": importing("from ..cards import NAME"),
        "setup.py": SETUP,
    }, "mine/ai/bot.py"),
    "the folder is the package": ({
        "__init__.py": "", "cards.py": NAME, "__main__.py": importing("from .cards import NAME"),
    }, "__main__.py"),
    "the folder is imported by name": ({
        "cards.py": NAME, "bot.py": importing("from ana.cards import NAME"),
    }, "bot.py"),
    "a __main__ that only calls": ({
        "mine/__init__.py": "", "mine/cli.py": python(), "setup.cfg": "",
        "mine/__main__.py": "import sys\nfrom mine.cli import main\nsys.exit(main())\n",
    }, "mine/__main__.py"),
    "pyproject scripts": ({
        "pyproject.toml": PYPROJECT
        + '[project.scripts]\ntrain = "mine.train:main"\nplay = "mine.cli:main"\n',
        "src/mine/__init__.py": "import importlib.metadata as m\nm.version('my-bot')\n",
        "src/mine/cli.py": python(tail=""), "src/mine/train.py": "def main(): pass",
    }, "src/mine/cli.py"),
    "uv's package": ({
        "pyproject.toml": PYPROJECT + '[project.scripts]\nmy-bot = "my_bot:main"\n',
        "src/my_bot/__init__.py": python(tail=""), ".python-version": "3.11\n",
    }, "src/my_bot/__init__.py"),
    "console_scripts": ({
        "setup.py": 'setup(entry_points={"console_scripts": ["mine = mine.cli:main"]})',
        "mine/__init__.py": "", "mine/cli.py": python(tail=""),
    }, "mine/cli.py"),
    "data beside its folder": ({
        "agent/bot.py": python('open("weights.txt").read()'), "weights.txt": "the bot",
    }, "agent/bot.py"),
    "data beside its main file": ({
        "src/bot.py": python('open("data/name").read()'), "src/data/name": "the bot",
        "setup.py": SETUP,
    }, "src/bot.py"),
})  # fmt: skip
def test_a_layout_plays(project, files, expected):
    assert (main_of(folder := project(files)), who_plays(folder)) == (expected, "the bot")


@pytest.mark.parametrize(
    "others",
    [
        {"setup.py": SETUP},
        {"train.py": TRAIN},
        {"test_agent.py": f"import agent\n{TEST}"},
        {"try.sh": "#!/bin/sh\narena run . greedy\n"},
        {"run.sh": "#!/bin/sh\npython3 -m pytest\n"},
        {"Makefile": "test:\n\tpytest\n"},
        {"scripts/main.py": TRAIN},
        {"old/bot.py": python()},
        {"build/lib/agent.py": python()},
    ],
    ids=lambda others: next(iter(others)),
)
def test_what_lies_beside_the_bot_is_not_the_bot(project, others):
    assert main_of(project({"agent.py": python(), **others})) == "agent.py"
    assert main_of(project({"src/agent.py": python(), **others}, "bo")) == "src/agent.py"


@cases({
    "flat": ({"one.py": python(), "two.py": python('"two"')}, ("one.py", "two.py")),
    "beside a report": ({
        "code/one.py": python(), "code/two.py": python('"two"'), "report.pdf": "",
    }, ("one.py", "two.py")),
    "in a package": ({
        "__init__.py": "", "cards.py": NAME, "one.py": importing("from .cards import NAME"),
        "two.py": python('"two"'),
    }, ("one.py", "two.py")),
    "two scripts": ({
        "pyproject.toml": PYPROJECT + '[project.scripts]\none = "mine:main"\ntwo = "mine:main"\n',
        "src/mine/__init__.py": python(
            tail="import importlib.metadata as m\nm.version('my-bot')\n"),
    }, ("one", "two")),
})  # fmt: skip
def test_the_bot_toml_that_is_offered_settles_it(project, files, expected):
    assert who_plays(follow_the_advice(project(files), *expected)) == "the bot"
