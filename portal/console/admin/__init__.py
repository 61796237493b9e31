from portal.console.admin import federations, findings, links, pledges, users  # noqa: F401
