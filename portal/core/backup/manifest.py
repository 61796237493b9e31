import json
from dataclasses import asdict, dataclass, field
from typing import Self
from zipfile import ZipFile

from portal.core.errors import Refusal

FORMAT = 1
_NAME = "manifest.json"


@dataclass
class Manifest:
    made_at: str
    migrations: dict[str, str]  # the last one of each app
    columns: dict[str, list[str]] = field(default_factory=dict)
    rows: dict[str, int] = field(default_factory=dict)
    files: int = 0

    def write(self, archive: ZipFile) -> None:
        archive.writestr(_NAME, json.dumps({"format": FORMAT, **asdict(self)}, indent=1))

    @classmethod
    def read(cls, archive: ZipFile) -> Self:
        try:
            content = json.loads(archive.read(_NAME))
            if content.pop("format") > FORMAT:
                raise Refusal("It was made by a later release. Upgrade the portal first.")
            return cls(**content)
        except (KeyError, TypeError, ValueError):
            raise Refusal("It is not a backup of Site Portal.") from None

    def __str__(self) -> str:
        return f"{sum(self.rows.values()):,} rows and {self.files:,} files as of {self.made_at}"
