"""`arena submit --to URL`, against servers that are not what the contestant hoped."""

import os
import socket
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from arena.bots.source.finding import entry_at
from arena.errors import HostError, InputError
from arena.shipped import SAMPLES
from arena.web.client import submit_to_site
from tests.site.hosting import zipped


def submit(url, token="arena_1", bot=SAMPLES / "greedy"):
    return submit_to_site(entry_at(bot), url, token, print)


@contextmanager
def server_that_answers(status, body=b""):
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(status)
            self.send_header("Location", "/moved")
            self.end_headers()
            self.wfile.write(body)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/spades", asked
        finally:
            server.shutdown()


def test_the_token_does_not_follow_a_redirect():
    with server_that_answers(302) as (url, asked), pytest.raises(InputError, match="redirects"):
        submit(url)
    assert asked == ["/spades/api/bots"]


@pytest.mark.parametrize(("status", "body"), [(200, b"<html>"), (200, b"[]"), (404, b"")])
def test_another_kind_of_site_is_named_as_such(status, body):
    with server_that_answers(status, body) as (url, _), pytest.raises(InputError, match="does not"):
        submit(url)


def test_a_site_that_is_down_is_the_hosts_trouble():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(HostError, match="Can't reach"):
            submit(f"http://127.0.0.1:{closed.getsockname()[1]}")


@pytest.mark.parametrize("url", ["ftp://127.0.0.1", "http://", "http://[", "http://127.0.0.1:x"])
def test_what_is_no_address_is_refused(url):
    with pytest.raises(InputError, match="not a site's address"):
        submit(url)


def test_the_sites_refusal_is_passed_on(site, token, tmp_path):
    with pytest.raises(InputError, match="token is wrong"):
        submit(site.url)
    (large := tmp_path / "large.zip").write_bytes(zipped({"bot.py": os.urandom(2_000_001)}))
    with pytest.raises(InputError, match="the site takes 2,000,000"):
        submit(site.url, token, large)
