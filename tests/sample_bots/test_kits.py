"""The kits outside the arena: their own unit tests, and what a strategy may do."""

import json
import os
import re
import subprocess

import pytest

from arena import shipped
from arena.bots.kits import copy_kit
from arena.bots.source.files import bot_files
from tests.sample_bots.kits import TOOLS
from tests.support import PATIENCE_S, ROOT, needs

QUICK_NPM = {
    "npm_config_prefer_offline": "true",
    "npm_config_audit": "false",
    "npm_config_update_notifier": "false",
}
# No call home, and no server left running.
QUIET_DOTNET = {
    "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
    "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE": "1",
    "DOTNET_GENERATE_ASPNET_CERTIFICATE": "false",
    "MSBUILDDISABLENODEREUSE": "1",
    "UseSharedCompilation": "false",
}
EXAMPLES = {
    message["type"]: message
    for message in map(
        json.loads, re.findall(r'(?m)^\{"type".*', (ROOT / "docs/protocol.md").read_text())
    )
}


def make_kit(language, folder):
    needs(*TOOLS[language])
    files = copy_kit(language, folder)
    return next(folder / name for name in files if (folder / name).stem.lower() == "strategy")


def shell(command, folder):
    """Its input stays open, so a bot that was started by mistake would never end."""
    reading, writing = os.pipe()
    with open(reading) as stdin, open(writing, "w"):
        return subprocess.run(
            ["sh", "-c", command],
            cwd=folder,
            env=os.environ | QUICK_NPM | QUIET_DOTNET | {"GOPROXY": "off"},
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=PATIENCE_S,
        )


def converse(command, folder, *kinds):
    """Sends the protocol page's example of each kind at once, and then ends the input."""
    lines = [json.dumps(EXAMPLES[kind]) + "\n" for kind in ("hello", "game_start", *kinds)]
    done = subprocess.run(
        command,
        cwd=folder,
        input="".join(lines),
        capture_output=True,
        encoding="utf-8",
        timeout=PATIENCE_S,
    )
    hello, *replies = map(json.loads, done.stdout.splitlines())
    assert hello == {"id": 0, "move": "ready"}
    return done.returncode, replies, done.stderr


@pytest.mark.slow
@pytest.mark.parametrize("language", shipped.LANGUAGES)
def test_readme_command_passes_the_kit_and_fails_a_broken_strategy(tmp_path, language):
    strategy = make_kit(language, tmp_path)
    files = bot_files(tmp_path).paths
    [command] = re.findall(r"## Unit tests\n\n```sh\n(.+)\n```", files["README.md"].read_text())
    done = shell(command, tmp_path)
    assert done.returncode == 0, done.stdout
    if language != "typescript":  # which has npm's usual leavings
        assert bot_files(tmp_path).paths == files

    kings = {"ACE": "KING", "Ace": "King", "ace": "king"}
    compared = r"(== \S*)(ACE|Ace|ace)\b"
    strategy.write_text(re.sub(compared, lambda ace: ace[1] + kings[ace[2]], strategy.read_text()))
    done = shell(command, tmp_path)
    assert done.returncode != 0
    assert re.search(r"(?i)assertion|bid 1, want 2", done.stdout), done.stdout
    assert re.search(r"(?i)bids.?its.?aces", done.stdout), done.stdout


@pytest.fixture(scope="module", params=["javascript", "typescript"])
def node_kit(request, tmp_path_factory):
    """The folder with a Node kit's main.js. The TypeScript kit is compiled only once."""
    folder = tmp_path_factory.mktemp(request.param)
    make_kit(request.param, folder)
    if request.param == "javascript":
        return folder
    done = shell("npm install --ignore-scripts && npm run build", folder)
    assert done.returncode == 0, done.stdout
    return folder / "dist"


def test_node_strategy_may_import_await_and_print(node_kit):
    (node_kit / "strategy.js").write_text("""
        import { setTimeout as sleep } from "node:timers/promises";
        console.log("loading");
        const tricks = await sleep(1, 7);
        setInterval(() => {}, 1000);
        export async function bid(request) {
          await sleep(50);
          process.stdout.write("bidding");
          request.note = "slept on it";
          return tricks;
        }
        export const play = (request) => request.legal[1];
        export const blind = async () => false;
        export const draw = () => sleep(50, false);
    """)
    status, replies, log = converse(["node", "main.js"], node_kit, "bid", "play", "blind", "draw")
    assert replies == [
        {"id": 1, "move": 7, "note": "slept on it"},
        {"id": 3, "move": "9H"},
        {"id": 29, "move": "look"},
        {"id": 2, "move": "discard"},
    ]
    assert (status, log) == (0, "loading\nbidding")


def test_node_strategy_that_rejects_crashes_with_its_stack(node_kit):
    (node_kit / "strategy.js").write_text("""
        async function ponder() { await null; throw new Error("no idea"); }
        export const bid = ponder;
        export const play = (request) => request.legal[0];
    """)
    status, replies, log = converse(["node", "main.js"], node_kit, "bid", "play")
    assert (status, replies) == (1, [])
    assert re.search(r"Error: no idea\n +at .*ponder.*strategy\.js:2", log), log


@pytest.mark.slow
def test_cpp_strategy_may_print_and_leave_any_bytes_as_a_note(tmp_path):
    strategy = make_kit("cpp", tmp_path)
    chatty = r"""
        std::cout << "seat " << *request.partner() << " holds no " << request.hand.back();
        request.note = "\"♠\\\n\xff\xed\xa0\x80\xe2" + std::string(190, '.') + "é and more";
    """
    strategy.write_text(re.sub(r'request\.note = "aces.*', lambda _: chatty, strategy.read_text()))
    done = shell("c++ -std=c++20 -Wall -Wextra -Werror -o bot main.cpp strategy.cpp", tmp_path)
    assert done.returncode == 0, done.stdout
    status, replies, log = converse(["./bot"], tmp_path, "bid", "play")
    note = '"♠\\\n?????' + "." * 190 + "é"
    assert replies == [{"id": 1, "move": 1, "note": note}, {"id": 3, "move": "2H"}]
    assert (status, log) == (0, "seat 0 holds no AS")


def test_go_strategy_may_print_and_leave_any_text_as_a_note(tmp_path):
    strategy = make_kit("go", tmp_path)
    chatty = r"""
        partner, _ := request.Partner()
        fmt.Print("seat ", partner, " plays to ", *request.Rules.Target)
        request.Note = "\"♠\\\n\xff" + fmt.Sprintf("%0194d", 0) + "é and more"
    """
    source = re.sub(r"request\.Note = .*", lambda _: chatty, strategy.read_text())
    strategy.write_text(source + 'func init() { fmt.Print("loading, ") }')
    done = shell("go build -buildvcs=false -o bot", tmp_path)
    assert done.returncode == 0, done.stdout
    status, replies, log = converse(["./bot"], tmp_path, "bid", "play")
    note = '"♠\\\n\ufffd' + "0" * 194 + "é"
    assert replies == [{"id": 1, "move": 1, "note": note}, {"id": 3, "move": "2H"}]
    assert (status, log) == (0, "loading, seat 0 plays to 500")


@pytest.mark.slow
def test_csharp_strategy_may_print_and_leave_any_text_as_a_note(tmp_path):
    strategy = make_kit("csharp", tmp_path)
    chatty = r"""
        Console.Write($"seat {request.Partner} holds no {request.Hand[^1]}");
        request.Note = "\"♠\\\n\ud800" + new string('.', 194) + "🂡 and more";
        new Thread(() => Thread.Sleep(Timeout.Infinite)).Start();
    """
    strategy.write_text(re.sub(r"request\.Note = .*", lambda _: chatty, strategy.read_text()))
    done = shell("dotnet build -warnaserror -o out", tmp_path)
    assert done.returncode == 0, done.stdout
    status, replies, log = converse(["dotnet", "out/Bot.dll"], tmp_path, "bid", "play")
    note = '"♠\\\n\ufffd' + "." * 194 + "🂡"
    assert replies == [{"id": 1, "move": 1, "note": note}, {"id": 3, "move": "2H"}]
    assert (status, log) == (0, "seat 0 holds no AS")
