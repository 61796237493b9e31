from portal.federations.admin import collected, pledges  # noqa: F401
