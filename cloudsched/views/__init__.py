"""The six scheduler views, and each cloud's use against its ceilings."""
