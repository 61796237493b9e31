"""What the portal asks a cloud for, in terms that fit every kind of cloud."""

import re
from dataclasses import dataclass, field

from portal.core.errors import Refusal

# EC2's codes and Nova's sentences for what another flavor might be spared.
_ABOUT_THE_FLAVOR = re.compile(
    r"flavor|no valid host|instance ?type|\(Unsupported\)|SpotMaxPriceTooLow|VcpuLimitExceeded"
    r"|(Insufficient\w*|Unfulfillable)Capacity",
    re.IGNORECASE,
)


class Declined(Refusal):
    """A call that certainly had no effect. After any other refusal, it may have had one."""


@dataclass(frozen=True)
class BootOrder:
    name: str
    owner: str  # group--cloud--hostid
    flavor_id: str
    image: str
    network: str = ""
    keyname: str = ""
    security_groups: tuple[str, ...] = ()
    volume_gb: int = 0  # 0 boots from the flavor's own disk
    volume_type: str = ""
    spot_price: float = 0  # 0 is on demand
    user_data: bytes = field(default=b"", repr=False)


def blames_flavor(error: str) -> bool:
    """Whether a boot failed for its flavor. After any other fault, a larger one is no help."""
    return bool(_ABOUT_THE_FLAVOR.search(error))
