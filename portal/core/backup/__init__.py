"""Backups: one ZIP file that any later release can restore, into either kind of database.

manifest.json              the format, the migrations applied, each table's columns and row count
tables/APP.MODEL.jsonl     on each line, an array of rows
files/FOLDER/...           what waits in the data folder: APEL messages and uploaded logs
"""

from portal.core.backup.reading import restore
from portal.core.backup.writing import back_up
