"""What is computed from stored games. The fields are the public JSON."""
