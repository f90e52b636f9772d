"""What people read: terminal tables, replays and HTML. Users' text stays text in all of them."""
