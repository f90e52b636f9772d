import hashlib
import json
import subprocess

import pytest

from tests.bots.languages.support import (
    cargo_toml,
    cases,
    follow_the_advice,
    main_of,
    refusal,
    rust,
    who_plays,
)
from tests.support import needs

LIBRARY = 'pub const NAME: &str = "the bot";\n'
OTHER = rust('"another"')
NEEDS_NAMES = {
    "Cargo.toml": cargo_toml(more='[dependencies]\nnames = "0.1"\n'),
    "src/main.rs": rust("names::NAME"),
}


@pytest.fixture(autouse=True)
def cargo():
    needs("cargo", "rustc")


def vendored():
    """As `cargo vendor` leaves a crate."""
    files = {"Cargo.toml": cargo_toml("names"), "src/lib.rs": LIBRARY, ".vscode/tasks.json": "{}"}
    sums = {name: hashlib.sha256(text.encode()).hexdigest() for name, text in files.items()}
    files[".cargo-checksum.json"] = json.dumps({"files": sums, "package": "0" * 64})
    return {f"vendor/names/{name}": text for name, text in files.items()}


@cases({
    "a library, a script and old output": ({
        "Cargo.toml": cargo_toml("my-bot", '[dev-dependencies]\nproptest = "1"\n'),
        "src/main.rs": rust("my_bot::NAME"), "src/lib.rs": LIBRARY, "examples/bot.rs": OTHER,
        "src/bin/train.rs": OTHER, "target/release/my-bot": "#!/bin/sh\n",
        "local_match.sh": '#!/bin/sh\necho "this would start a match" >&2\n',
    }, "src/main.rs"),
    "a workspace": ({
        "Cargo.toml": '[workspace]\nmembers = ["names", "play"]\nresolver = "2"\n',
        "names/Cargo.toml": cargo_toml("names"), "names/src/lib.rs": LIBRARY,
        "play/Cargo.toml": cargo_toml("play", '[dependencies]\nnames = { path = "../names" }\n'),
        "play/src/main.rs": rust("names::NAME"),
    }, "play/src/main.rs"),
    "a workspace with a library at its top": ({
        "Cargo.toml": cargo_toml("names", '[workspace]\nmembers = ["play"]\n'),
        "src/lib.rs": LIBRARY, "play/src/main.rs": rust("names::NAME"),
        "play/Cargo.toml": cargo_toml("play", '[dependencies]\nnames = { path = ".." }\n'),
    }, "play/src/main.rs"),
    "a vendored crate": (NEEDS_NAMES | vendored(), "src/main.rs"),
    "no Cargo.toml": ({
        "src/main.rs": rust("names::NAME", "mod names;"), "src/names.rs": LIBRARY, "README.md": "",
    }, "src/main.rs"),
})  # fmt: skip
def test_a_layout_plays(project, files, expected):
    assert (main_of(folder := project(files)), who_plays(folder)) == (expected, "the bot")


@cases({
    "default-run": ({"Cargo.toml": cargo_toml(more='default-run = "smart"')}, "src/bin/smart.rs"),
    "the package's own": ({"Cargo.toml": cargo_toml()}, "src/main.rs"),
})  # fmt: skip
def test_cargo_toml_says_which_program(project, files, expected):
    sources = {"src/main.rs": rust(), "src/bin/smart.rs": rust()}
    assert main_of(project(files | sources)) == expected


def test_cargos_own_settings_hold_with_the_default_features(project):
    facts = subprocess.run(["rustc", "-vV"], capture_output=True, text=True, check=True).stdout
    host = facts.partition("host: ")[2].split()[0]
    folder = project({
        ".cargo/config.toml": f'[build]\ntarget = "{host}"',
        "Cargo.toml": cargo_toml(more='[features]\ndefault = ["smart"]\nsmart = []'),
        "src/main.rs": rust('if cfg!(feature = "smart") { "the bot" } else { "plain" }'),
    })  # fmt: skip
    assert who_plays(folder) == "the bot"


def test_a_missing_crate_gets_advice(project):
    message = refusal(project(NEEDS_NAMES))
    assert "`names`" in message and "cargo vendor" in message


def test_the_bot_toml_that_is_offered_settles_it(project):
    files = {"src/bin/one.rs": rust("names::NAME"), "src/bin/two.rs": OTHER, **vendored()}
    files["Cargo.toml"] = NEEDS_NAMES["Cargo.toml"]
    folder = project({f"code/{name}": text for name, text in files.items()} | {"report.pdf": ""})
    assert who_plays(follow_the_advice(folder, "one.rs", "two.rs")) == "the bot"
