"""Snapshots: a file's groups and clouds into the database, and the database into one snapshot."""
