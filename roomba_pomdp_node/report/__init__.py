"""The report's own six methods."""
