"""Stage 4: working out what APEL lacks, writing it to the outbox, and sending it."""
