from accounting.tasks import corrections, ingest, publishing

__all__ = ["corrections", "ingest", "publishing"]
