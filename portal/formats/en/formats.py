"""Dates as operators see them in logs, in place of Django's "Dec. 1, 2026, noon"."""

DATE_FORMAT = SHORT_DATE_FORMAT = "Y-m-d"
DATETIME_FORMAT = SHORT_DATETIME_FORMAT = "Y-m-d H:i:s"
