"""The least bot in each language, and ways to see which program of a project plays.

Each bot says "I am NAME" on stderr as it starts. `name` is an expression in its language.
"""

import io
import re
import textwrap
import zipfile

import msgspec
import pytest

from arena.bots.bot import admit
from arena.bots.field import ready_field
from arena.bots.sandbox.limits import Limits
from arena.bots.sandbox.log import Log
from arena.bots.sandbox.running import run_to_end
from arena.bots.source.entry import Entry
from arena.errors import HostError, InputError
from arena.records.messages import game_start
from arena.spades.rules import CLASSIC
from arena.spades.state import State
from tests.support import PATIENCE_S, missing, needs, needs_sandbox

HELLO = b'{"type":"hello","id":0,"protocol":1,"legal":["ready"]}\n'
FIRST_BID = b"".join(
    msgspec.json.encode(message) + b"\n"
    for message in (
        game_start(CLASSIC, 1),
        {"type": "bid", "id": 77, "seed": 1, "time_ms": 1000, "bank_ms": 0}
        | State.deal(CLASSIC, 1).request(),
    )
)


def python(name='"the bot"', head="", tail='if __name__ == "__main__":\n    main()\n'):
    return f"""import json, sys
{head}
def main():
    sys.stderr.write("I am " + {name} + "\\n")
    for line in sys.stdin:
        if "legal" in (asked := json.loads(line)):
            print(json.dumps({{"id": asked["id"], "move": asked["legal"][0]}}), flush=True)
{tail}"""


def javascript(name='"the bot"', head='const readline = require("readline");', typed=""):
    return f"""{head}
console.error("I am " + {name});
readline.createInterface({{ input: process.stdin }}).on("line", (line{typed}) => {{
  const {{ id, legal }} = JSON.parse(line);
  if (legal) console.log(JSON.stringify({{ id, move: legal[0] }}));
}});
"""


def typescript(name='"the bot"', head=""):
    return javascript(name, f'import * as readline from "readline";\n{head}', ": string")


def java(name='"the bot"', head="", called="Main", members=""):
    return rf"""{head}
import java.util.regex.*;
public class {called} {{
  {members}
  public static void main(String[] args) throws Exception {{
    System.err.println("I am " + {name});
    Pattern request = Pattern.compile("\"id\":(\\d+).*\"legal\":.([^,\\]]+)");
    for (java.util.Scanner in = new java.util.Scanner(System.in); in.hasNextLine(); ) {{
      Matcher m = request.matcher(in.nextLine());
      if (m.find()) System.out.println("{{\"id\":" + m.group(1) + ",\"move\":" + m.group(2) + "}}");
    }}
  }}
}}
"""


def c(name='"the bot"', head=""):
    """It is C++ too."""
    return rf"""#include <stdio.h>
#include <stdlib.h>
#include <string.h>
{head}
int main(void) {{
  static char line[65536];
  fprintf(stderr, "I am %s\n", {name});
  while (fgets(line, sizeof line, stdin)) {{
    char *legal = strstr(line, "\"legal\":["), *id = strstr(line, "\"id\":");
    if (!legal) continue;
    printf("{{\"id\":%d,\"move\":%.*s}}\n", atoi(id + 5), (int)strcspn(legal + 9, ",]"), legal + 9);
    fflush(stdout);
  }}
  return 0;
}}
"""


def rust(name='"the bot"', head=""):
    return rf"""{head}
fn main() {{
    eprint!("{{}}", format!("I am {{}}\n", {name}));
    for line in std::io::stdin().lines().map(Result::unwrap) {{
        if let Some((head, legal)) = line.split_once("\"legal\":[") {{
            let id = head.split("\"id\":").nth(1).unwrap().split(',').next().unwrap();
            let first = legal.split([',', ']']).next().unwrap();
            println!("{{{{\"id\":{{}},\"move\":{{}}}}}}", id, first);
        }}
    }}
}}
"""


def go(name='"the bot"', imports=""):
    return f"""package main

import ("encoding/json"; "os"{imports})

func main() {{
	os.Stderr.WriteString("I am " + {name} + "\\n")
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for asked := (map[string]any{{}}); in.Decode(&asked) == nil; asked = nil {{
		if legal, ok := asked["legal"].([]any); ok {{
			out.Encode(map[string]any{{"id": asked["id"], "move": legal[0]}})
		}}
	}}
}}
"""


def csharp(name='"the bot"'):
    return rf"""System.Console.Error.WriteLine("I am " + {name});
while (System.Console.ReadLine() is string line)
{{
    var asked = System.Text.Json.Nodes.JsonNode.Parse(line);
    if (asked["legal"] is {{ }} legal)
        System.Console.WriteLine(
            "{{\"id\":" + asked["id"] + ",\"move\":" + legal[0].ToJsonString() + "}}");
}}
"""


def csproj(framework="net8.0", kind="Exe", more=""):
    return f"""<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <OutputType>{kind}</OutputType>
    <TargetFramework>{framework}</TargetFramework>
  </PropertyGroup>
  {more}
</Project>
"""


def cargo_toml(name="mine", more=""):
    return f'[package]\nname = "{name}"\nversion = "0.1.0"\nedition = "2021"\n{more}'


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def write(folder, files):
    """Scripts get their run bit."""
    for name, content in files.items():
        data = content if isinstance(content, bytes) else content.encode()
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        path.chmod(0o755 if data.startswith((b"#!", b"\x7fELF")) else 0o644)
    return folder


def needs_esbuild(tmp_path):
    """TypeScript is compiled by a package from the registry."""
    needs("node", "npm")
    path = write(tmp_path / "empty", {"bot.ts": ""}) / "bot.ts"
    try:
        _readied(path)
    except HostError as error:
        missing(f"esbuild: {error}")


def _readied(path, sandbox="required"):
    if sandbox == "required":
        needs_sandbox()
    return ready_field([Entry("x", path)], Limits(sandbox=sandbox), [], lambda _: None)


def main_of(path):
    return admit(Entry("x", path)).main


def refusal(path):
    ready = _readied(path)
    assert ready.broken, f"{ready.bots['x'].main} was taken"
    return str(ready.broken["x"])


def who_plays(path, sandbox="required"):
    """The name given by the program that answers `hello`, and then makes a bid."""
    ready = _readied(path, sandbox)
    assert not ready.broken, ready.broken["x"]
    prepared, log = ready.prepared["x"], Log()

    def answer():
        has_bid = re.search(r'"id": ?77, ?"move": ?\d|"move": ?\d+, ?"id": ?77', log.text())
        found = has_bid and '"ready"' in log.text() and re.search(r"I am (.+)\n", log.text())
        return found[1] if found else None

    run_to_end(prepared.launch, PATIENCE_S, answer, log, HELLO + FIRST_BID)
    assert answer(), log.text()
    return answer()


def follow_the_advice(folder, *candidates):
    """Saves the bot.toml that a refused project is offered, where it is told to."""
    message = refusal(folder)
    assert all(name in message.partition("could be")[0] for name in candidates), message
    place = re.search(r"(beside|bot\.toml in) (.+?)(\.\n|, and|:\n)", message)
    top = folder / place[2].replace("its top folder", ".")
    if not top.exists():  # folders that only wrap a project are dropped
        top = next(folder.rglob(place[2]))
    lines = textwrap.dedent(re.search(r"\n    command = .*(\n    .*)*", message)[0])
    write(top.parent if place[1] == "beside" else top, {"bot.toml": lines})
    return folder


def cases(table):
    """A test for each named row."""
    rows = [pytest.param(*row, id=name) for name, row in table.items()]
    return pytest.mark.parametrize(("files", "expected"), rows)


def refused_at_once(path):
    with pytest.raises(InputError) as caught:
        main_of(path)
    return str(caught.value)
