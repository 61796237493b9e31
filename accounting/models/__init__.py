from accounting.models.months import Month
from accounting.models.summaries import DailyUsage, Summary

__all__ = ["DailyUsage", "Month", "Summary"]
