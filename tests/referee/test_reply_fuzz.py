import contextlib
import json

from hypothesis import given, settings
from hypothesis import strategies as st

from arena.referee.player import BotFault
from arena.referee.replies import Flood, Lines, read_reply
from protocol.limits import MAX_LINE_BYTES
from tests.games import new_game

values = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 14) | st.floats() | st.text(st.characters()),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=4,
)
replies = st.fixed_dictionaries({"id": st.just(0) | values, "move": values, "note": values})
pieces = st.binary() | replies.map(lambda reply: json.dumps(reply).encode()) | st.just(b"\n")


@settings(max_examples=300)
@given(st.lists(pieces, max_size=8))
def test_any_output_gives_a_legal_move_or_a_fault(chunks):
    request, lines = new_game().decision(), Lines(lambda _: None)
    for chunk in [*chunks, b"\n"]:
        lines.feed(chunk)
    for line in lines.replies:
        try:
            reply = read_reply(line, request)
        except BotFault as fault:
            assert fault.kind in ("illegal", "malformed") and len(fault.problem.encode()) < 2000
        else:
            assert type(reply.move) is int and reply.move in request.legal
            assert isinstance((reply.note or "").encode(), bytes)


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
