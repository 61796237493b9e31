from cloudsched.admin import clouds, flavors, groups, jobs, metadata, polls, vms  # noqa: F401
