import json

import pytest

from tests.bots.languages.support import (
    cases,
    follow_the_advice,
    javascript,
    main_of,
    needs_esbuild,
    refusal,
    typescript,
    who_plays,
)

SOURCES = {
    "src/cards.ts": 'export enum Name { Mine = "the bot" }',
    "src/index.ts": typescript("Name.Mine", 'import { Name } from "./cards.js";'),
    "src/cards.test.ts": 'import "./index";',
}
STALE = javascript('"stale"')


@pytest.fixture(autouse=True)
def esbuild(tmp_path):
    needs_esbuild(tmp_path)


def package(**keys):
    return {"package.json": json.dumps(keys), **SOURCES}


def test_a_lone_file_plays(project):
    assert who_plays(project({"bot.ts": typescript()}) / "bot.ts") == "the bot"


@cases({
    "no manifest": ({**SOURCES, "tsconfig.json": "{}"}, "src/index.ts"),
    "old output beside it": ({"bot.ts": typescript(), "bot.js": STALE}, "bot.ts"),
    "tsx": (package(type="module", scripts={"start": "tsx src/index.ts"}), "src/index.ts"),
    "a main with no build": ({
        **package(main="dist/index.js"), "dist/index.js": STALE,
    }, "src/index.ts"),
    "tsc": ({
        **package(scripts={"build": "tsc", "start": "node dist/index.js"}), "dist/index.js": STALE,
        "src/node.d.ts": 'declare module "readline"; declare const process: any, console: any;',
        "tsconfig.json": '{"compilerOptions": {"outDir": "dist", "lib": ["es5"]}}',
    }, "src/index.ts"),
})  # fmt: skip
def test_a_layout_plays(project, files, expected):
    assert (main_of(folder := project(files)), who_plays(folder)) == (expected, "the bot")


def test_old_output_does_not_stand_in_for_broken_source(project):
    files = package(main="dist/index.js") | {"dist/index.js": STALE, "src/cards.ts": "enum {"}
    assert "src/cards.ts" in refusal(project(files))


def test_the_bot_toml_that_is_offered_settles_it(project):
    folder = project({"one.ts": typescript(), "two.ts": typescript('"two"')})
    assert who_plays(follow_the_advice(folder, "one.ts", "two.ts")) == "the bot"
