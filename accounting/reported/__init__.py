"""Summaries that other programs published, and how they compare with ours."""
