from django.dispatch import Signal

# Sent once a command has ended, or a user's request that may have changed something.
operator_acted = Signal()
