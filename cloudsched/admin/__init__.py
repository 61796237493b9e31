from cloudsched.admin import clouds, flavors, groups, jobs, metadata, vms  # noqa: F401
