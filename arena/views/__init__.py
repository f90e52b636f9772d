"""The views that people read: tables, replays and HTML. Users' text stays text in them all."""
