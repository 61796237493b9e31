"""How a message travels: the outbox on disk, and the broker's client."""
