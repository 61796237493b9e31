from crr.admin import parts, publications, resources  # noqa: F401
