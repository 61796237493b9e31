from accounting.tasks import ingest, publishing

__all__ = ["ingest", "publishing"]
