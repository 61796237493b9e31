"""A stand-in for a VM's guest: Debian's HTCondor as packaged, set up by real user data."""

import json
import subprocess
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

# cloud-init's own splitting and merging. It is given no data source, so it asks none.
_MERGE = """
import json, sys
from cloudinit import handlers, helpers, user_data, util
from cloudinit.handlers.cloud_config import CloudConfigPartHandler

paths = helpers.Paths({"cloud_dir": "/nonexistent"})
merger = CloudConfigPartHandler(paths)

def merge(data, filename, payload, headers):
    if headers["Content-Type"] == "text/cloud-config":
        merger.handle_part(data, "text/cloud-config", filename, payload, "always", headers)

handlers.walk(user_data.UserDataProcessor(paths).process(sys.stdin.buffer.read()), merge, None)
json.dump(merger.cloud_buf, sys.stdout)
"""

# No rights are added: only what keeps the daemons on loopback and makes them quick.
_ON_LOOPBACK = """
NETWORK_INTERFACE = 127.0.0.2
BIND_ALL_INTERFACES = false
ENABLE_IPV6 = false
# On loopback, the daemons would take the pool's for their own family.
SEC_USE_FAMILY_SESSION = false
BASE_CGROUP =
MOUNT_UNDER_SCRATCH =
ENABLE_KERNEL_TUNING = false
UPDATE_INTERVAL = 2
RUNBENCHMARKS = false
# A guest sees less RAM than its flavor has.
MEMORY = 1900
"""
# As behind NAT, the daemons give an address at which they cannot be reached.
_BEHIND_NAT = "TCP_FORWARDING_HOST = 127.0.0.9\nPRIVATE_NETWORK_INTERFACE = 127.0.0.2\n"

_START = """
mount -t overlay -o lowerdir=$1,upperdir=$2/upper,workdir=$2/work none $2/root
mount -t proc none $2/root/proc
mount -t tmpfs none $2/root/tmp
mount --rbind /dev $2/root/dev
exec chroot $2/root sh -ec "$3"
"""
_MASTER = """
sed -i 's/^hosts:.*/hosts: files/' /etc/nsswitch.conf  # or it waits a minute for DNS
install -d -o condor /var/run/condor /var/lock/condor /var/log/condor /var/lib/condor/execute
exec condor_master -f
"""


def merged(root, user_data):
    """The one cloud-config that cloud-init makes of a VM's user data."""
    command = ["chroot", root, "python3", "-c", _MERGE]
    return json.loads(subprocess.check_output(command, input=user_data))


@contextmanager
def guest(root, user_data, script=_MASTER, namespaces=(), is_behind_nat=False):
    """Write the user data's files over a copy of `root`, and run a script there as root."""
    own = {"path": "/etc/condor/config.d/50-image", "permissions": "0644"}
    own["content"] = _ON_LOOPBACK + _BEHIND_NAT * is_behind_nat
    with TemporaryDirectory(dir="/run") as name:
        folder = Path(name)
        for part in ("upper", "work", "root"):
            (folder / part).mkdir()
        for file in [own, *merged(root, user_data)["write_files"]]:
            path = folder / "upper" / file["path"].lstrip("/")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(file["content"])
            path.chmod(int(file["permissions"], 8))
        apart = ["unshare", "--mount", "--pid", "--kill-child", *namespaces]
        with subprocess.Popen(
            [*apart, "sh", "-ec", _START, "guest", root, folder, script],
            env={"PATH": "/usr/sbin:/usr/bin:/sbin:/bin"},
            stdout=subprocess.PIPE,
            text=True,
        ) as process:
            try:
                yield process
            finally:
                process.kill()
