"""What cloud-init asks of a cloud-config file. A VM comes up without a faulty one."""

import re

from portal.core.errors import Refusal
from portal.core.yaml_guard import read_yaml

# By default, a later file's `write_files` or `runcmd` would take the place of an earlier one's.
# With this, lists are joined and a later text replaces an earlier one.
MERGE_RULE = "list(append)+dict(no_replace,recurse_list,recurse_str)+str()"

_OWN_RULE = re.compile(r"""^["']?merge_(how|type)["']? *:""", re.MULTILINE)
_CODE = re.compile(r"^[ \t]*[^#\s]", re.MULTILINE)
_SIGNS_OF_CLOUD_CONFIG = re.compile(r"^#cloud-config|^ *- |:\s", re.MULTILINE)
_LISTS = ("bootcmd", "mounts", "packages", "runcmd", "ssh_authorized_keys", "write_files")


def has_merge_rule(content: str) -> bool:
    return bool(_OWN_RULE.search(content))


def check(name: str, mime_type: str, content: str) -> None:
    """Refuse a rendered cloud-config file that is not YAML, or has the wrong shape."""
    is_template = content.startswith("## template:")  # which cloud-init renders on the VM
    if mime_type.removeprefix("text/") != "cloud-config" or is_template:
        return
    if content.startswith("#!") and _CODE.search(content):
        raise Refusal(f"{name}: This is a script, so give it the MIME type x-shellscript.")
    if not (_CODE.search(content) and _SIGNS_OF_CLOUD_CONFIG.search(content)):
        return  # cloud-init skips a file of comments or of bare words
    try:
        settings = read_yaml(data := content.encode(), len(data)).content
    except Refusal as refusal:
        raise Refusal(f"{name}: {refusal}") from None
    if not isinstance(settings, dict | None):
        raise Refusal(f"{name}: A cloud-config file has keys, such as packages: [cvmfs].")
    for key, value in (settings or {}).items():
        if key in _LISTS and not isinstance(value.content, list | None):
            raise Refusal(f"{name}: line {value.line}: {key} must be a list.")
