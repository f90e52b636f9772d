import json

import pytest

from tests.bots.languages.support import (
    cases,
    follow_the_advice,
    javascript,
    main_of,
    refusal,
    who_plays,
)
from tests.support import needs

MODULE = 'import readline from "node:readline";'
OTHER = javascript('"another"')


@pytest.fixture(autouse=True)
def node():
    needs("node", "npm")


def package(**keys):
    """As `npm init -y` writes it."""
    scripts = {"test": 'echo "Error: no test specified" && exit 1'} | keys.pop("scripts", {})
    usual = {"name": "ana", "version": "1.0.0", "main": "index.js", "scripts": scripts}
    return {"package.json": json.dumps(usual | keys)}


@cases({
    "a main that is not there": ({**package(), "player.js": javascript()}, "player.js"),
    "a main that npm guessed": ({
        **package(main="cards.js"), "cards.js": "exports.name = 'the bot';",
        "player.js": javascript('require("./cards").name'),
    }, "player.js"),
    "main": ({
        **package(main="lib/smart"), "lib/smart.js": javascript(), "lib/simple.js": OTHER,
    }, "lib/smart.js"),
    "a module": ({
        **package(type="module"), "src/cards.js": "export const name = await 'the bot';",
        "src/index.js": javascript("name", MODULE + 'import { name } from "./cards.js";'),
        "eslint.config.js": "export default [];", "test/bot.test.js": OTHER,
    }, "src/index.js"),
    "start, with options": ({
        **package(scripts={"start": "node --no-warnings src/smart.js 'the bot'"}),
        "src/smart.js": javascript("process.argv[2]"), "src/index.js": OTHER,
    }, "src/smart.js"),
    "start, with a variable": ({
        **package(scripts={"start": "NAME='the bot' node smart.js"}),
        "smart.js": javascript("process.env.NAME"), "simple.js": OTHER,
    }, "smart.js"),
    "start, by main": ({
        **package(main="smart.js", scripts={"start": "node ."}),
        "smart.js": javascript(), "simple.js": OTHER,
    }, "smart.js"),
    "start, by another script": ({
        **package(scripts={"start": "npm run play", "play": "node smart.js"}),
        "smart.js": javascript(), "simple.js": OTHER,
    }, "smart.js"),
})  # fmt: skip
def test_a_layout_plays(project, files, expected):
    assert (main_of(folder := project(files)), who_plays(folder)) == (expected, "the bot")


def test_a_build_replaces_its_old_output_with_a_tool_that_the_bot_brought(project):
    scripts = {"build": "joiner src/play.js dist/bot.js", "start": "node dist/bot.js"}
    folder = project({
        **package(scripts=scripts, devDependencies={"joiner": "1"}, dependencies={"names": "1"}),
        "src/play.js": javascript('require("names")'), "dist/bot.js": OTHER,
        "node_modules/names/package.json": "{}",
        "node_modules/names/index.js": "module.exports = 'the bot';",
        "node_modules/joiner/package.json": "{}",
        "node_modules/joiner/bin/cli.js": "#!/usr/bin/env node\nrequire('../copy');",
        "node_modules/joiner/copy.js": "require('fs').copyFileSync(...process.argv.slice(2));",
    })  # fmt: skip
    (folder / "node_modules/.bin").mkdir()
    (folder / "node_modules/.bin/joiner").symlink_to("../joiner/bin/cli.js")
    assert who_plays(folder) == "the bot"


def test_old_output_does_not_stand_in_for_a_build_that_fails(project):
    scripts = {"build": "echo no such card; exit 1", "start": "node dist/bot.js"}
    files = {**package(scripts=scripts), "src/bot.js": javascript(), "dist/bot.js": OTHER}
    assert "no such card" in refusal(project(files))


def test_the_bot_toml_that_is_offered_settles_it(project):
    folder = project({**package(), "src/one.js": javascript(), "src/two.js": OTHER})
    assert who_plays(follow_the_advice(folder, "src/one.js", "src/two.js")) == "the bot"
