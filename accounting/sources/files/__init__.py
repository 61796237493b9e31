"""Log files as a source: finding them, following them as they rotate, and uploads."""
