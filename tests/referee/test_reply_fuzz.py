import contextlib
import json
from itertools import combinations, product

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.records.fault import Fault
from arena.records.messages import HandMessages, plain
from arena.referee.faults import BotFault
from arena.referee.replies import Flood, Lines, bare_move, plain_reply, read_reply
from arena.views.faults import AUTHOR, fault_text
from protocol.limits import MAX_LINE_BYTES
from tests.games import new_game

pytestmark = pytest.mark.smoke

values = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 14) | st.floats() | st.text(st.characters()),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=4,
)
replies = st.fixed_dictionaries({"id": st.just(0) | values, "move": values, "note": values})
pieces = st.binary() | replies.map(lambda reply: json.dumps(reply).encode()) | st.just(b"\n")


@pytest.mark.slow
@settings(max_examples=300)
@given(st.lists(pieces, max_size=8))
def test_any_output_gives_a_legal_move_or_a_fault(chunks):
    request, lines = HandMessages(new_game()).request(), Lines(lambda _: None)
    for chunk in [*chunks, b"\n"]:
        lines.feed(chunk)
    for line in lines.replies:
        try:
            reply = read_reply(line, request)
        except BotFault as fault:
            stored = msgspec.json.encode(fault.as_fault("mine", plain(request)))
            text = fault_text(msgspec.json.decode(stored, type=Fault), AUTHOR)
            assert fault.kind in ("illegal", "malformed") and len(text.encode()) < 2000
        else:
            assert type(reply.move) is int and reply.move in request.legal
            assert isinstance((reply.note or "").encode(), bytes)


# The ways to spell each part of a reply, the plain one first.
PARTS = (
    (b"", b" ", b"\n", b"\r", b"\t", b"\x0c", b"\xef\xbb\xbf", b"{}\n"),
    (b'{"id":', b'{ "id" : ', b'{"\\u0069d":', b'{"id":9,"id":', b'{"ID":', b'{\n"id":'),
    (b"0", b" 0", b"-0", b"0.0", b"1", b"-1", b"false", b'"0"', b"00", b"0e0"),
    (b',"move":', b', "move": ', b',"m\\u006fve":', b',"move":14,"move":', b',"moves":'),
    (b"1", b"13", b"0", b"14", b"1.0", b"true", b'"1"', b'"AS"', b'"keep"', b"null", b"1e0"),
    (b"", b',"note":"a"', b',"note":null', b',"note":7', b',"note":"\\ud800"',
     b',"note":"\xff"', b',"note":"\\n\xc3\xa9"', b',"note":"\t"', b',"x":1', b","),
    (b"}\n", b"}", b"}\r\n", b"} \n", b"}\n\n", b"}\n ", b'}\n{"id":0,"move":2}\n', b"}x\n"),
)  # fmt: skip


def nearly_plain():
    """Every reply that is odd in at most three parts."""
    for odd in combinations(range(len(PARTS)), 3):
        ways = (part if n in odd else part[:1] for n, part in enumerate(PARTS))
        yield from map(b"".join, product(*ways))


@pytest.mark.slow
def test_the_short_cut_takes_only_what_the_general_path_takes_and_reads_it_alike():
    request, taken, bare = HandMessages(new_game()).request(), set(), set()

    def compare(output):
        if (move := bare_move(output, request)) is not None:
            bare.add(output)
            assert plain_reply(output, request).move == move
        if quick := plain_reply(output, request):
            taken.add(output)
            (lines := Lines(lambda _: None)).feed(output)
            assert (len(lines.replies), lines.partial) == (1, b"")
            slow = read_reply(lines.replies[0], request)
            assert (quick.move, type(quick.move), quick.note) == (slow.move, int, slow.note)

    for output in nearly_plain():
        compare(output)
    assert len(taken) > 100 and len(bare) > 1
    any_spelling = st.tuples(*map(st.sampled_from, PARTS)).map(b"".join)
    settings(max_examples=1500)(given(any_spelling | pieces)(compare))()


@given(st.lists(pieces, max_size=8).map(b"".join), st.integers(1, 9))
def test_how_output_is_cut_up_does_not_matter(data, size):
    whole, cut = Lines(lambda _: None), Lines(lambda _: None)
    whole.feed(data)
    for start in range(0, len(data), size):
        cut.feed(data[start : start + size])
    assert (whole.replies, whole.partial) == (cut.replies, cut.partial)


def test_an_endless_line_is_never_held_in_memory():
    lines = Lines(lambda _: None)
    for _ in range(100):
        with contextlib.suppress(Flood):
            lines.feed(b"{move" * 10_000)
        assert len(lines.partial) <= MAX_LINE_BYTES
