"""`arena review`: where a bot's points went, and which of its decisions cost it."""
