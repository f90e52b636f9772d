"""The contest over HTTP: routes, signing in and caching, and the client that `submit` uses."""
