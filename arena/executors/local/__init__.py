"""Playing on this machine: a worker process for each table."""
