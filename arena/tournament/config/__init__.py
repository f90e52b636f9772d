"""A tournament's settings, as read from its file or from the command line."""
