"""Stage 1: where jobs come from. A source delivers records, each lot with its checkpoint."""
