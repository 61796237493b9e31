from accounting.admin import files, jobs, policies, sources, summaries

__all__ = ["files", "jobs", "policies", "sources", "summaries"]
