"""The first step of publishing: what APEL should hold of a month."""
