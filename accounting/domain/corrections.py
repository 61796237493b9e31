from enum import StrEnum


class Correction(StrEnum):
    """What changed a month's jobs, if it was not a late record. Each reads on from "jobs were"."""

    REPLACED = "replaced"
    FORGOTTEN = "forgotten"
    MOVED = "moved"
    READ_BACK = "read back"
    THAWED = "thawed and read again"
