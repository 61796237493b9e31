"""APEL's records and messages, as its 2.5 server reads them."""
