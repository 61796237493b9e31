"""The volume that a cloud's VMs boot from, written as cloudscheduler writes it."""

import json
from contextlib import suppress
from typing import NamedTuple, Self

from cloudsched.domain.snapshot import MAX_NUMBER
from portal.core.errors import Refusal

_SIZES = ("GBs", "GBs_per_core")
_KEYS = (*_SIZES, "volume_type")


class BootVolume(NamedTuple):
    base_gb: int = 0
    gb_per_core: int = 0
    volume_type: str = ""

    @classmethod
    def read(cls, text: str) -> Self:
        try:
            given = json.loads(text or "{}")
        except (ValueError, RecursionError):
            given = None
        if not isinstance(given, dict):
            raise Refusal('Enter a JSON object such as {"GBs": 20, "GBs_per_core": 5}.')
        if unknown := [key for key in given if key not in _KEYS]:
            raise Refusal(f"A boot volume has {', '.join(_KEYS)}, and no {unknown[0]!a}.")
        base, per_core = (_size(key, given.get(key, 0)) for key in _SIZES)
        volume = cls(base, per_core, str(given.get("volume_type") or ""))
        if volume.volume_type and not volume.gb(cores=1):
            raise Refusal("Give the boot volume a size too, in GBs or GBs_per_core.")
        return volume

    @classmethod
    def if_readable(cls, text: str) -> Self:
        """For a stored text, whose fault must not stop the views. A boot reports it."""
        with suppress(Refusal):
            return cls.read(text)
        return cls()

    def gb(self, cores: int) -> int:
        """0 stands for no volume."""
        return self.base_gb + self.gb_per_core * cores


def _size(key: str, value: object) -> int:
    with suppress(ValueError):
        if (size := float(str(value))).is_integer() and 0 <= size <= MAX_NUMBER:
            return int(size)
    raise Refusal(f"The boot volume's {key} must be a whole number, such as 20.")
