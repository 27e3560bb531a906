"""The report's L-shaped room, and the default policy in it."""
