"""A course, from its roster to its gradebook. Nothing here needs a site."""
