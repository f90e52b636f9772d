"""`arena check`: whether a bot follows the protocol, in named steps."""
