"""Changing or removing what is stored."""
