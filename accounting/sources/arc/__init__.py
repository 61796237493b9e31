"""ARC's accounting database, as a source of jobs or of CE records."""
