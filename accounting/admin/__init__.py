from accounting.admin import (
    files,
    jobs,
    months,
    policies,
    publications,
    publishing,
    sources,
    summaries,
    usage,
)

__all__ = [
    "files",
    "jobs",
    "months",
    "policies",
    "publications",
    "publishing",
    "sources",
    "summaries",
    "usage",
]
