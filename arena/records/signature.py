"""The mark in a results file's header, by which it is kept out of bots' snapshots."""

APPLICATION_ID = int.from_bytes(b"Spad")
