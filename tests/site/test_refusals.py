"""Bad uploads get the right status and a sentence, and change nothing."""

import io
import stat
import zipfile
from contextlib import closing

import pytest

from arena.contest.uploads import UPLOADS_PER_WINDOW
from tests.site.hosting import BOT, bot_zip, form, zipped
from tests.support import wait_until

pytestmark = [pytest.mark.quick, pytest.mark.smoke]


def with_link():
    link = zipfile.ZipInfo("bot.py")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    return zipped({link: "elsewhere.py"})


def past_the_limit_unpacked():
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("bot.py", BOT)
        archive.getinfo("bot.py").file_size = 600_000_000
    return buffer.getvalue()


NOT_BOTS = {
    "is empty": lambda: b"",
    "or a tar. Zip the bot's files, and send the zip. With curl, use --data-binary": BOT.encode,
    "no files": lambda: zipped({}),
    "no source file": lambda: zipped({"a.txt": "", "b.txt": ""}),
    "bot.toml": lambda: zipped({"bot.toml": "comand = 3"}),
    "`../bot.py`, which leads outside": lambda: zipped({"../bot.py": BOT}),
    "`/bot.py`, which leads outside": lambda: zipped({"/bot.py": BOT}),
    "a link": with_link,
    "over 500 MB": past_the_limit_unpacked,
    "over 10,000 files": lambda: zipped({f"{n}": "" for n in range(10_001)}),
}


@pytest.fixture(autouse=True)
def nothing_changes(site, token, request):
    before = site.stored()
    yield
    if "accepted" not in request.node.name:
        wait_until(lambda: site.stored() == before)
        assert site.uploads(token) == []


@pytest.mark.parametrize("problem", NOT_BOTS)
def test_what_is_not_a_bot_is_refused_with_the_reason(site, token, problem):
    answer = site.upload(token, NOT_BOTS[problem]())
    assert answer.status == 400
    assert problem in answer.json["error"]
    assert str(site.arena.folder) not in answer.text


@pytest.mark.parametrize(("wrong", "says"), [(None, "no token"), ("arena_é", "wrong")])
def test_an_upload_needs_a_token(site, wrong, says):
    answer = site.upload(wrong, bot_zip())
    assert (answer.status, answer.headers["WWW-Authenticate"]) == (401, "Bearer")
    assert says in answer.json["error"]
    answer = site.ask("/upload", **form(wrong or "", bot_zip()))
    assert answer.status == 401
    assert says in answer.text
    assert "Set-Cookie" not in answer.headers


def test_the_api_does_not_take_the_browsers_cookie(site, token):
    assert site.ask("/api/bots", bot_zip(), cookie=token).status == 401


def test_too_large_an_upload_is_refused_however_it_is_sent(site, token):
    large = bytes(8_000_000)
    for answer in (
        site.upload(token, large),
        site.upload(token, iter([large])),  # in chunks, with no length
        site.ask("/upload", **form(token, large)),
        site.ask("/upload", **form(token, bytes(2_000_001))),
    ):
        assert answer.status == 413
        assert "over 2 MB" in answer.text


def test_a_sixth_upload_is_refused_after_five_are_accepted(site, token):
    unbuildable = zipped({"bot.toml": 'command = "./absent"'})
    for _ in range(UPLOADS_PER_WINDOW):
        assert site.upload(token, unbuildable).status == 202
    answer = site.upload(token, bot_zip())
    assert answer.status == 429
    assert f"Try again in {answer.headers['Retry-After']} s" in answer.json["error"]
    assert len(site.uploads(token)) == UPLOADS_PER_WINDOW


def test_one_upload_arrives_at_a_time_and_an_abandoned_one_frees_the_turn(site, token):
    with closing(site.begin_upload(token, bot_zip())):
        assert site.upload(token, bot_zip()).status == 429
    wait_until(lambda: site.upload(token, b"").status == 400)


@pytest.mark.parametrize(
    "headers",
    [
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"Origin": "http://elsewhere.invalid"},
        {"Origin": "null"},
        {"Origin": "http://["},
    ],
    ids=str,
)
def test_forms_cannot_be_posted_from_another_site(site, token, headers):
    posted = form(token, bot_zip())
    for path in ("/upload", "/sign-in", "/sign-out"):
        answer = site.ask(path, posted["body"], cookie=token, headers=posted["headers"] | headers)
        assert answer.status == 403
        assert "another site" in answer.text
        assert "Set-Cookie" not in answer.headers


@pytest.mark.parametrize(
    "kind", ["text/plain", "multipart/form-data", "multipart/form-data; boundary=cut"]
)
def test_a_garbled_form_is_refused(site, token, kind):
    assert (
        site.ask("/upload", b"\xff\0", cookie=token, headers={"Content-Type": kind}).status == 400
    )
    assert site.ask("/sign-in", b"token=\xff%ff", headers={"Content-Type": kind}).status == 401


def test_addresses_that_lead_nowhere_are_not_found(site, token):
    for path in (
        *("/games/0.html", "/games/99999.html", f"/games/{'9' * 5000}.html", "/games/x.html"),
        *("/entrants/nobody.html", "/entrants/greedy~x.html", "/api/bots/99999", "/api/nothing"),
        *("/static/../pages.py", "/static/%00", "/kits/cobol.zip", "/results/t.db"),
    ):
        answer = site.ask(path, token=token)
        assert answer.status == 404, path[:40]
        assert "error" in answer.json if path.startswith("/api") else "Not found" in answer.text
