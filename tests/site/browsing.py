"""A real Chromium. A page that logs an error, or reaches beyond its own files, fails its test."""

import shutil
import sys
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from tests.support import PATIENCE_S, missing, needs

# Without a GPU, pixels cost time.
_SMALL_WINDOW = {"width": 1000, "height": 600}

PHONE = {"width": 360, "height": 700}
SIDEWAYS = {"width": 844, "height": 340}
_AXE = Path(sys.prefix, "node_modules/axe-core/axe.min.js")

expect.set_options(timeout=PATIENCE_S * 1000)


@contextmanager
def chromium():
    needs("chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield browser
        browser.close()


@contextmanager
def watched_page(browser, home):
    """`home` is what every address must start with."""
    troubles = []

    def note_message(message):
        if message.type == "error" and "status of 4" not in message.text:
            troubles.append(message.text)

    with browser.new_context(viewport=_SMALL_WINDOW, reduced_motion="reduce") as context:
        page = context.new_page()
        page.set_default_timeout(PATIENCE_S * 1000)
        page.on("pageerror", troubles.append)
        page.on("console", note_message)
        page.on("request", lambda sent: sent.url.startswith(home) or troubles.append(sent.url))
        yield page
    assert troubles == []


def fits_its_window(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def out_of_sight(page, selector):
    """Each such element that is not wholly on the screen, or whose middle is under another."""
    assert page.locator(selector).count()
    return page.locator(selector).evaluate_all(
        """all => all.filter((each) => {
          const { left, top, right, bottom } = each.getBoundingClientRect();
          if (left < 0 || top < 0 || right > innerWidth || bottom > innerHeight + 1) return true;
          return !each.contains(document.elementFromPoint((left + right) / 2, (top + bottom) / 2));
        }).map((each) => each.outerHTML)"""
    )


def barriers(page):
    """What axe-core finds against the WCAG's levels A and AA."""
    if not _AXE.exists():
        missing("axe-core, which `make test` fetches with npm")
    page.evaluate(_AXE.read_text())
    options = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"], "preload": False}
    options["resultTypes"] = ["violations"]
    found = page.evaluate("async (o) => (await axe.run(o)).violations", options)
    return [(each["id"], node["html"][:150]) for each in found for node in each["nodes"][:3]]


def clipped(page, selector):
    """The text of each such element that a box round it cuts through, from the side."""
    return page.locator(selector).evaluate_all(
        """all => all.filter((each) => {
          const range = document.createRange();
          range.selectNodeContents(each);
          const text = range.getBoundingClientRect();
          for (let box = each; box; box = box.parentElement) {
            if (getComputedStyle(box).overflowX === "visible") continue;
            const edge = box.getBoundingClientRect();
            const cuts = (x) => text.left + 1 < x && x < text.right - 1;
            if (cuts(edge.left) || cuts(edge.right)) return true;
          }
        }).map((each) => each.textContent)"""
    )
