"""Playing on a Dask cluster, whose workers each start the local worker process."""
