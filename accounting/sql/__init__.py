"""Statements that handle rows by the million, and the lock that their writers share."""
