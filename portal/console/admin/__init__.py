from portal.console.admin import findings, links, pledges, users  # noqa: F401
