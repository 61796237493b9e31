"""Stage 2: storing what a source delivers, each job once and joined to its CE record."""
