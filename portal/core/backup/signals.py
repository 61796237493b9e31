from django.dispatch import Signal

# Sent once the tables are restored, and before the data folder is touched. A receiver may refuse.
restoring = Signal()
# Sent as the last step of a restore, before it commits. `made_at` is the backup's time, as text,
# and `former_data_dir` is that of the portal which made it, or None.
restored = Signal()
