"""What the portal asks a cloud for, in terms that fit every kind of cloud."""

from dataclasses import dataclass, field

from portal.core.errors import Refusal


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
    spot_price: float | None = None
    user_data: bytes = field(default=b"", repr=False)
