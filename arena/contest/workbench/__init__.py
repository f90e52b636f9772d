"""Writing a bot on the site, and unrated games: drafts, and practice."""
