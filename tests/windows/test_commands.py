"""What an author and a researcher do, on Windows."""

import json
import re
import subprocess
import urllib.request
import zipfile

import pytest

from tests.support import PATIENCE_S, ROOT, wait_until

SLACK = ("--move-ms", 30_000)
QUICK = ("--rule", "max_hands=1", *SLACK)


def games_of(arena, file):
    """Return all that was played, without the times."""
    games = {(game["set"], game["rotation"]): game["hands"] for game in arena.export(file)}
    assert games
    return games


def test_the_demo_plays_the_same_games_as_on_linux_and_its_file_moves_both_ways(windows, linux):
    demo = ("run", "demo", "--rule", "max_hands=2", "--jobs", 1, *SLACK)
    assert "counter" in windows(*demo, "--games", 2, "--out", "moved.db").stdout
    assert "kept 12" in linux(*demo, "--games", 4, "--out", "moved.db").stderr
    assert "kept 24" in windows(*demo, "--games", 4, "--out", "moved.db").stderr
    linux(*demo, "--games", 4, "--out", "linux.db")
    assert games_of(windows, "moved.db") == games_of(linux, "linux.db")
    assert sorted(path.name for path in windows.folder.iterdir()) == ["linux.db", "moved.db"]


def test_a_kits_whole_loop(windows, linux, tmp_path):
    windows.env["XDG_CACHE_HOME"] = f"Z:{tmp_path}"  # since it is pruned
    assert "arena check './mon été'" in windows("new", "mon été").stderr
    for path in (bot := windows.folder / "mon été").iterdir():
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    with (bot / "strategy.py").open("r+", encoding="utf-8", newline="") as file:
        code = file.read().replace("\r\nif __name__", '\r\nprint("♠中", flush=True)\r\nif __name__')
        file.seek(0)
        file.write(code)
    windows("check", ".\\mon été\\", *SLACK)
    windows("run", ".\\mon été", "greedy", "--games", 2, *QUICK, "--out", "results\\r.db")
    assert "mon été" in windows("standings").stdout
    listed = windows.start("games", "--format", "csv", text=False, encoding=None).communicate()[0]
    assert listed.count(b"\n") == 3 and b"\r\r" not in listed
    assert "S\\u4e2d" in windows("replay", 1, "--log").stdout
    assert "2" in windows("ask", "./mon été", "AK4.Q93.J82.A953", *SLACK).stdout
    windows("compare", "X=1 '.\\mon été'", "random", "--max-games", 2, "--jobs", 1, *QUICK)
    briefly = ("--games", 40, "--by", "games", "--players", 2, "--jobs", 1, *QUICK)
    assert "BOLDNESS" in windows("tune", "mon été", "--env", "BOLDNESS=0.0:1.0", *briefly).stdout

    windows("report", "results/r.db", "--out", "site/index.html")
    front = (windows.folder / "site/index.html").read_text()
    links = re.findall(r'(?:href|src)="(index_files[^"#?]*)', front)
    assert links and all((windows.folder / "site" / link).exists() for link in links)
    # PowerShell 5 saves what it redirects as UTF-16.
    exported = windows("export", "results/r.db", "--reveal").stdout
    windows.write("games.jsonl", exported.replace("\n", "\r\n").encode("utf-16"))
    windows("verify", "games.jsonl")
    linux("verify", "results/r.db")

    windows.tournament(["greedy"], "class.toml")
    windows("submit", "mon été", "--to", "class.toml")
    assert [path.name for path in (windows.folder / "entries").iterdir()] == ["mon été"]
    assert "can't be a folder's name" in windows.refuses(
        "submit", "mon été", "--to", "class.toml", "--name", "aux"
    )
    windows("cache", "--prune", "--older-than", 0)
    assert "0 items" in windows("cache").stdout


def play_on_both(windows, linux, bot):
    for arena, out in ((windows, "w.db"), (linux, "l.db")):
        arena("run", bot, "greedy", "--games", 2, "--seed", "s", "--jobs", 1, *QUICK, "--out", out)
    assert games_of(linux, "w.db") == games_of(linux, "l.db")
    assert not any(game["faults"] for game in linux.export("w.db"))


def test_search_is_built_and_reviews_and_hints(windows, linux):
    play_on_both(windows, linux, "search")
    assert "greedy" in windows("review", "w.db", "--bot", "greedy", "--game", 1).stdout
    played = windows.start("play", *QUICK, stdin=subprocess.PIPE)
    shown, said = played.communicate("hint\r\n3\r\nquit\r\n", PATIENCE_S)
    assert "search" in shown and "You left the table" in said


@pytest.mark.parametrize("language", ["c", "javascript"])
def test_a_kit_plays_as_it_does_on_linux(windows, linux, language):
    assert "can't play" not in windows("new", "mine", "--language", language).stderr
    play_on_both(windows, linux, "mine")


def test_bots_as_they_are_written_on_windows(windows):
    bots = {
        "py": {"bot.toml": "command = 'py -3 src\\bot.py'"},
        "script": {"bot.toml": "command = './src/bot.py'"},
        "batch": {
            "bot.toml": "command = ['.\\go', 'a & b']",
            "go.cmd": '@if "%~1"=="a & b" python src\\bot.py\r\n',
        },
        "npm": {
            "bot.toml": "build = 'npm run build'\ncommand = 'python made.py'",
            "package.json": '{"scripts": {"build": "copy src\\\\bot.py made.py"}}',
        },
    }
    code = "#!/usr/bin/env python3\n" + (ROOT / "sample_bots/random/bot.py").read_text()
    for bot, files in bots.items():
        for name, text in {"src/bot.py": code, **files}.items():
            windows.write(f"{bot}/{name}", text)
    games = windows.play(list(bots), format="gauntlet")
    assert [game["faults"] for game in games] == [[]] * 6


def test_a_zip_plays_unless_it_has_a_name_that_windows_would_misread(windows):
    for file, names in {"ok": ["a/b/data"], "device": ["nul.txt"], "case": ["x", "X"]}.items():
        with zipfile.ZipFile(windows.folder / f"{file}.zip", "w") as archive:
            archive.write(ROOT / "sample_bots/random/bot.py", "top/inner/bot.py")
            for name in names:
                archive.writestr(f"top/inner/{name}", "")
    refusal = windows.refuses("run", "ok.zip", "device.zip", "case.zip", "--sandbox", "off")
    assert "2 bots can't play" in refusal
    assert "can't be a file's name" in refusal and "letter case" in refusal
    windows.tournament(["ok.zip", "greedy"], name="Week 1: who?")
    windows("run", "t.toml")
    assert (windows.folder / "results/Week 1_ who_.db").is_file()


def test_what_needs_the_sandbox_points_to_the_container(windows):
    for name in ("ada", "bob"):
        windows.write(f"entries/{name}.py", (ROOT / "sample_bots/random/bot.py").read_text())
    windows.write("t.toml", 'bots = ["entries/*"]')
    for command in ("serve", "run"):
        assert "docs/container.md" in windows(command, "t.toml", status=1).stderr


def test_the_library_and_its_environments(windows):
    windows.write("mine.py", "import arena\narena.run_bot(lambda ask, rules: ask['legal'][0])")
    windows.write(
        "study.py",
        """
import arena, json

first = lambda request, rules: request["legal"][0]
results = arena.run([first, "mine.py"], games=2, rules={"max_hands": 1}, move_ms=30_000)
results.save("kept.db")
env = arena.learn.env(bots="greedy", move_ms=30_000)
observation, info = env.reset(seed=1)
env.close()
print(json.dumps([len(list(arena.load("kept.db").games())), any(info["action_mask"])]))
""",
    )
    assert json.loads(windows.python("study.py")) == [2, True]
    assert sorted(p.name for p in windows.folder.iterdir()) == ["kept.db", "mine.py", "study.py"]


def test_the_table_in_a_browser_deals_and_goes_with_its_server(windows):
    table = windows.start("play", "--browser", *QUICK)
    url = (table.stdout.readline() or pytest.fail(table.stderr.read())).split()[-1]
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def turn():
        with direct.open(f"{url}api/table") as answer:
            state = json.load(answer)
        assert not state["problem"]
        return state["game"] and state["game"]["turn"]

    first = wait_until(turn)
    order = {"do": "move", "turn": first["number"], "move": first["legal"][1]}
    headers = {"Content-Type": "application/json", "Origin": url.rstrip("/")}
    move = urllib.request.Request(f"{url}api/table", json.dumps(order).encode(), headers)
    direct.open(move).close()
    wait_until(lambda: (now := turn()) and now["number"] > first["number"])
    table.kill()
    wait_until(lambda: not windows.processes())
