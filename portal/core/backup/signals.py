from django.dispatch import Signal

# Sent as the last step of a restore, before it commits. `made_at` is the backup's time, as text.
restored = Signal()
