"""What a tournament is, as read from its file or from the command line."""
