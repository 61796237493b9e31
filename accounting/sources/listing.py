"""The files that a source's paths name on the portal's own host."""

from collections.abc import Iterable
from pathlib import Path

from accounting.domain.paths import fixed_part, is_within
from accounting.models import LogSource, log_folders
from accounting.sources.base import noting_errors
from accounting.sources.files.following import Log
from accounting.sources.shipper.script import Listing
from portal.core.errors import Refusal
from portal.core.text import storable

OUTSIDE = "leads outside the folders that PORTAL_LOG_FOLDERS allows."


class SourceListing(Listing):
    """Lists the source's own paths or, if they are given, these `paths` wherever they lie."""

    def __init__(self, source: LogSource, paths: Iterable[Path] | None = None) -> None:
        super().__init__(source.format)
        self.errors: list[str] = []
        self._folders = log_folders() if paths is None else None
        self._has_led_outside = False
        # A per-job file that is named here is read as a log, as it may be older than any other.
        for path in paths or ():
            self.add(path.absolute())
        for pattern in source.patterns if paths is None else ():
            with noting_errors(self.errors, pattern):
                self._add_confined(pattern)

    @property
    def logs(self) -> list[Log]:
        return [Log(path, storable(name)) for name, path in self.files.items()]

    def may_read(self, path: Path) -> bool:
        is_allowed = self._folders is None or is_within(path, self._folders)
        self._has_led_outside |= not is_allowed
        return is_allowed

    def _add_confined(self, pattern: str) -> None:
        """Add what a pattern names within the allowed folders, which may have changed."""
        if not self.may_read(fixed_part(pattern)):
            raise Refusal(f"This {OUTSIDE}")
        self._has_led_outside = False
        try:
            self.add_pattern(pattern)
        except OSError as error:
            self.errors.append(f"{storable(error.filename or pattern)}: {error.strerror}")
        if self._has_led_outside:
            raise Refusal(f"A link here {OUTSIDE}")  # It is not named, as names are data too.
