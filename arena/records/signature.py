"""How a results file is known by its header, so that it never goes into a bot's snapshot."""

APPLICATION_ID = int.from_bytes(b"Spad")
