from cloudsched.admin import clouds, flavors, groups, jobs, lives, metadata, polls, vms
