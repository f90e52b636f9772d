"""The results file, which is SQLite."""
