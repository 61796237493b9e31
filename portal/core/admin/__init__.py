from portal.core.admin import changes, sites, tasks, tokens  # noqa: F401
