"""A line of an export, as `arena export` prints it and a report holds it."""

import json
import re

import msgspec

_BEYOND_ASCII = re.compile("[\x7f-\U0010ffff]+")


def json_line(value: object) -> str:
    """In ASCII, which no terminal obeys and no shell's redirection can mangle."""
    line = msgspec.json.encode(value).decode()
    if not line.isascii():
        line = _BEYOND_ASCII.sub(lambda found: json.dumps(found[0])[1:-1], line)
    return line + "\n"
