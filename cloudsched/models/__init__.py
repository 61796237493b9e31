from cloudsched.models.aliases import Alias
from cloudsched.models.clouds import Cloud, Flavor
from cloudsched.models.groups import Group
from cloudsched.models.holds import Hold
from cloudsched.models.jobs import JobRow
from cloudsched.models.lives import VMHours, VMLife
from cloudsched.models.metadata import MetadataFile
from cloudsched.models.polls import Poll
from cloudsched.models.vms import VM
