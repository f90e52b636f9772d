"""A person's table, by its API and in a browser."""

import http.client
import json
import signal
from contextlib import closing

from tests.support import PATIENCE_S, wait_until

# The page waits for nobody, but notes how long it meant to leave each finished trick up.
HURRY = """{
  const wait = setTimeout;
  window.trickPauses = [];
  window.setTimeout = (work, ms, ...more) => {
    if (ms && document.querySelector(".trick .winning")) trickPauses.push(ms);
    return wait(work, Math.min(ms ?? 0, 1), ...more);
  };
}"""
# A test taps faster than a person, so each of its taps is made to seem a second after the last.
UNHURRIED_TAPS = """{
  let now = 0;
  Object.defineProperty(Event.prototype, "timeStamp", { get: () => (now += 1000) });
}"""
OPTIONS = "#dock [data-move]"
# Takes the last option of each turn, but a small bid, until that button is shown. Given some
# prompts, it stops at one of another kind, and returns it.
PLAY_ON = f"""async (until, prompts) => {{
  const end = Date.now() + {PATIENCE_S * 1000};
  while (!document.getElementById("choices").textContent.includes(until)) {{
    if (Date.now() > end) throw new Error(`There is no ${{until}}`);
    const options = [...document.querySelectorAll("{OPTIONS}")];
    const prompt = document.getElementById("prompt").textContent;
    const isNew = prompts?.every((each) => each.slice(0, 8) !== prompt.slice(0, 8));
    if (options.length && isNew) return prompt;
    options.slice(0, 3).at(-1)?.click();
    await new Promise((goOn) => setTimeout(goOn));
  }}
}}"""


class Sitter:
    def __init__(self, port, cookie=""):
        self.port, self.cookie = port, cookie
        self.state = {"version": ""}

    def ask(self, path, body=None, headers=None):
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE_S)) as to:
            sent = {"Cookie": self.cookie} | (headers or {})
            to.request("GET" if body is None else "POST", path, body, sent)
            response = to.getresponse()
            self.cookie = response.headers.get("set-cookie", self.cookie).partition(";")[0]
            return response.status, response.read().decode()

    @property
    def turn(self):
        return self.state["stage"] == "playing" and (self.state["game"] or {}).get("turn")

    def until(self, condition):
        def look():
            self.state = json.loads(self.ask(f"/api/table?after={self.state['version']}")[1])
            return condition()

        wait_until(look)
        return self.state

    def next_turn(self, after=0):
        """Or None, once the game has ended."""
        self.until(
            lambda: self.state["stage"] != "playing" or (self.turn or {}).get("number", 0) > after
        )
        return self.turn or None

    def order(self, do, move=None, turn=None):
        number = turn or (self.turn or {}).get("number", 0)
        return self.ask("/api/table", json.dumps({"do": do, "turn": number, "move": move}))[0]

    def then(self, do, move=None):
        number = self.turn["number"]
        assert self.order(do, move) == 200
        return self.next_turn(number)

    def play_out(self):
        while self.turn:
            self.then("move", self.turn["legal"][len(self.turn["legal"]) // 4])


class OwnTable(Sitter):
    def __init__(self, arena, *arguments, **settings):
        self._arena = arena
        like = arena.tournament([], **settings)
        self.process = arena.start("play", "--browser", "--seed", "test", "--for", like, *arguments)
        line = self.process.stdout.readline()
        assert line, self.process.stderr.read()
        self.url = line.split()[-1]
        super().__init__(int(self.url.rstrip("/").rpartition(":")[2]))

    def stop(self, how=signal.SIGINT):
        self.process.send_signal(how)
        status = self.process.wait(PATIENCE_S)
        wait_until(lambda: not self._arena.processes())
        assert "Traceback" not in self.process.stderr.read()
        return status


def click_through(page, until):
    """Plays until that button is shown. A real click is slow, so only the first turn of each kind
    gets one. Returns those turns' prompts."""
    prompts = []
    while prompt := page.evaluate(f"(given) => ({PLAY_ON})(...given)", [until, prompts]):
        prompts.append(prompt)
        options = page.locator(OPTIONS)
        options.nth(min(options.count() - 1, 2)).click()
    return prompts
