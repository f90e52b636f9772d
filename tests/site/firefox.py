"""A stock Firefox, driven by WebDriver BiDi. Playwright can drive only its own build."""

import json
import subprocess
from contextlib import contextmanager
from itertools import count

from websockets.sync.client import connect

from tests.support import PATIENCE_S, needs, wait_until

KEYS = {"Enter": "\ue007", "End": "\ue010", "ArrowRight": "\ue014", "ArrowDown": "\ue015"}


class Firefox:
    def __init__(self, socket):
        self.errors = []
        self._socket, self._ids = socket, count()
        self._ask("session.new", capabilities={})
        self._ask("session.subscribe", events=["log.entryAdded"])
        self._tab = self._ask("browsingContext.create", type="tab")["context"]

    def _ask(self, method, **params):
        self._socket.send(json.dumps({"id": next(self._ids), "method": method, "params": params}))
        while (reply := json.loads(self._socket.recv(PATIENCE_S)))["type"] == "event":
            if reply["params"].get("level") == "error":
                self.errors.append(reply["params"]["text"])
        assert reply["type"] == "success", reply
        return reply["result"]

    def _run(self, expression):
        target = {"context": self._tab}
        done = self._ask("script.evaluate", expression=expression, target=target, awaitPromise=True)
        assert done["type"] == "success", done
        return done["result"]

    def _act(self, kind, *actions):
        source = {"type": kind, "id": kind, "actions": actions}
        self._ask("input.performActions", context=self._tab, actions=[source])

    def add_init_script(self, body):
        self._ask("script.addPreloadScript", functionDeclaration=f"() => {{ {body} }}")

    def goto(self, url):
        self._ask("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def evaluate(self, expression):
        awaited = f"(async () => JSON.stringify(({expression}) ?? null))()"
        return json.loads(self._run(awaited)["value"])

    def all(self, selector, field="textContent"):
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.evaluate(f"{found}.map((each) => each.{field})")

    def click(self, selector):
        wait_until(lambda: self.all(selector))
        found = f"document.querySelector({json.dumps(selector)})"
        node = self._run(f"({found}.scrollIntoView({{ block: 'center' }}), {found})")
        origin = {"type": "element", "element": {"sharedId": node["sharedId"]}}
        presses = ({"type": each, "button": 0} for each in ("pointerDown", "pointerUp"))
        self._act("pointer", {"type": "pointerMove", "x": 0, "y": 0, "origin": origin}, *presses)

    def press(self, *keys):
        strokes = [(way, KEYS.get(key, key)) for key in keys for way in ("keyDown", "keyUp")]
        self._act("key", *({"type": way, "value": value} for way, value in strokes))


@contextmanager
def firefox(profile):
    """A page that logs an error fails its test."""
    needs("firefox-esr")
    profile.mkdir()
    command = ["firefox-esr", "--headless", "--remote-debugging-port=0", "--profile", profile]
    announced = profile / "WebDriverBiDiServer.json"
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            wait_until(lambda: announced.exists() and announced.read_text().strip().endswith("}"))
            address = "ws://{ws_host}:{ws_port}/session".format(**json.loads(announced.read_text()))
            with connect(address, proxy=None, open_timeout=PATIENCE_S) as socket:
                yield (browser := Firefox(socket))
        finally:
            process.terminate()
    assert browser.errors == []
