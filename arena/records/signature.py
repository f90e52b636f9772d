"""How a results file is known by its first bytes, so that it never goes into a bot's snapshot."""

APPLICATION_ID = int.from_bytes(b"Spad")
HEADER_BYTES = 100


def is_results_header(head: bytes) -> bool:
    return head.startswith(b"SQLite format 3\0") and head[68:72] == APPLICATION_ID.to_bytes(4)
