from accounting.tasks import ingest

__all__ = ["ingest"]
