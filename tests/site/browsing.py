"""A real Chromium. A page that logs an error, or reaches beyond its own files, fails its test."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from tests.support import PATIENCE_S, needs

# Without a GPU, pixels cost time.
_SMALL_WINDOW = {"width": 1000, "height": 600}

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
