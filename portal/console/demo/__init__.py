"""The example site, loaded through the code that reads a real site's files."""
