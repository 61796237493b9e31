from cloudsched.admin import clouds, flavors, groups, jobs, lives, polls, vms
