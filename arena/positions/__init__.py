"""`arena ask`: a position that a person has typed, made into a whole and legal request."""
