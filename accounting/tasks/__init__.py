from accounting.tasks import corrections, ingest, publishing, retiring
