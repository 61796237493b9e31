"""Polling: reading clouds and HTCondor pools on a timetable, and storing what has changed."""
