import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.errors import InputError
from arena.userfiles.documents import read_json_lines, read_toml
from arena.userfiles.encoding import decode, read_text

WESTERN = ["Zoë", "José Núñez", "Søren Holm", "Hélène", "João", "Jürgen Weiß", "Liam O\u2019Neil"]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff"), max_size=12))
def test_short_utf8_is_read_as_utf8(text):
    assert decode(text.encode()) == text


@pytest.mark.parametrize(
    "start",
    ["a,b\n" * 300_000, "# coding: cp1252\n", "+/v8", "~{<:Ky~}", "GIF89a"],
    ids=["long", "declared", "like UTF-7", "like HZ", "like a picture"],
)
@pytest.mark.parametrize("name", ["Zoe", "Zoë"])
def test_utf8_is_read_as_utf8_whatever_comes_before(start, name):
    assert decode((start + name).encode()) == start + name


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        *(([name], "cp1252") for name in WESTERN),
        *((WESTERN, each) for each in ("cp1252", "utf-8-sig", "utf-16", "utf-16-be", "utf-32")),
        (["山田太郎", "佐藤花子", "高橋さくら"], "cp932"),
        (["王伟", "李娜", "张秀英", "刘洋", "陈静"], "gbk"),
        (["김민준", "이서연", "박지훈"], "cp949"),
    ],
)
def test_names_are_read_as_they_were_saved(names, encoding):
    text = "\r\n".join(["name", "Bo Li", *names])
    assert decode(text.encode(encoding)) == text


def test_a_big_file_of_lines_is_never_held_whole_and_may_have_its_first_accent_last(tmp_path):
    path = tmp_path / "big.jsonl"
    path.write_bytes((f'{{"name": "{"a" * 10_000}"}}\n' * 1000 + '{"name": "Zoë"}').encode())
    lines = read_json_lines(path)
    next(lines)  # the detector's own tables are loaded by now
    tracemalloc.start()
    try:
        accented = [value["name"] for _, value in lines if not value["name"].isascii()]
        assert tracemalloc.get_traced_memory()[1] < 1_000_000
    finally:
        tracemalloc.stop()
    assert accented == ["Zoë"]


def test_a_line_of_json_in_a_code_page_is_refused(tmp_path):
    (path := tmp_path / "a.jsonl").write_bytes('{}\n{"name": "Zoë"}\n'.encode("cp1252"))
    with pytest.raises(InputError, match="line 2: this is not UTF-8"):
        list(read_json_lines(path))


@pytest.mark.parametrize("read", [read_text, read_toml])
@pytest.mark.parametrize("content", [None, "#" * 2000])
def test_an_error_names_the_file_as_it_is_called(tmp_path, read, content):
    if content:
        (tmp_path / "a").write_text(content)
    with pytest.raises(InputError, match=r"its bot\.toml") as raised:
        read(tmp_path / "a", 1000, called="its bot.toml")
    assert str(tmp_path) not in str(raised.value)


def test_a_syntax_error_names_the_file_as_it_is_called_and_quotes_its_line_as_it_is(tmp_path):
    (path := tmp_path / "a").write_text(f"command = {path}\n")
    with pytest.raises(InputError, match=r"^its bot\.toml is not valid TOML") as raised:
        read_toml(path, called="its bot.toml")
    assert f"command = {path}" in str(raised.value)
